package io.drover.routing.task;

/** Turns a prompt into hashed features, the same way for training and for classifying. */
final class FeatureExtractor {
    static final int BITS = 18;
    static final int BUCKETS = 1 << BITS;

    /** Raise it with any change to what a prompt's features are, so that older weights are refused. */
    private static final int VERSION = 2;

    /** Beside a plain instruction, the rest of the prompt is material and counts for this much. */
    private static final float MATERIAL_SHARE = 0.4f;

    private FeatureExtractor() {}

    static int fingerprint() {
        return hash(VERSION, CueMatcher.load().fingerprint());
    }

    static SparseVector of(String prompt) {
        ClauseSplitter outline = new ClauseSplitter(new PromptWindow(prompt));
        SparseVector vector = new SparseVector(Math.min(256 + 4 * outline.length, 1536));
        float rest = outline.instruction.directs() ? MATERIAL_SHARE : 1;
        new CueFeatures(outline, vector).add(rest);
        vector.endGeneral();
        new WordFeatures(outline, vector).add(rest);
        return vector;
    }

    static int hash(int seed, int value) {
        return (Integer.rotateLeft(seed * 0x9E3779B1, 13) ^ value) * 0x01000193;
    }
}
