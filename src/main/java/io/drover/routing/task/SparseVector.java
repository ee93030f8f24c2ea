package io.drover.routing.task;

import java.util.Arrays;

/** Holds the features of one prompt, which are added in groups. A feature counts once however often it occurs. */
final class SparseVector {
    /** Keeps a group of two or three features from weighing as much as a full one. */
    private static final int SMOOTHING = 8;

    private final int[] buckets;
    private final float[] values;

    /**
     * An open-addressing hash table over {@link #buckets}. Each slot holds an index plus one, or zero if it is free.
     */
    private final short[] slots;

    private int size;
    private int cueFeatureCount;
    private int groupStart;

    /** Features past the capacity are dropped. */
    SparseVector(int capacity) {
        buckets = new int[capacity];
        values = new float[capacity];
        slots = new short[Integer.highestOneBit(capacity) * 4];
    }

    void add(int hash) {
        int mixed = (hash ^ (hash >>> 15)) * 0x85EBCA6B;
        int bucket = ((mixed ^ (mixed >>> 13)) * 0xC2B2AE35) >>> (Integer.SIZE - FeatureExtractor.BUCKET_BITS);
        int mask = slots.length - 1;
        int slot = bucket & mask;
        while (slots[slot] != 0) {
            if (buckets[slots[slot] - 1] == bucket) {
                return;
            }
            slot = (slot + 1) & mask;
        }
        if (size < buckets.length) {
            buckets[size++] = bucket;
            slots[slot] = (short) size;
        }
    }

    /** Ends a group, giving each of its features this value. */
    void endGroupWithValue(float value) {
        Arrays.fill(values, groupStart, size, value);
        groupStart = size;
    }

    /** Ends a group, giving it about this Euclidean length, so that a long text says no more than a short one. */
    void endGroupWithNorm(float length) {
        endGroupWithValue(length / (float) Math.sqrt(size - groupStart + SMOOTHING));
    }

    /** Marks the features added so far as the cue features. The word features follow them. */
    void endCueFeatures() {
        cueFeatureCount = size;
    }

    int cueFeatureCount() {
        return cueFeatureCount;
    }

    int size() {
        return size;
    }

    int bucket(int index) {
        return buckets[index];
    }

    float value(int index) {
        return values[index];
    }
}
