package io.drover.dialect.codec;

/** The memory that something which follows a stream needs, so that it can be charged to the stream's key. */
public interface MemoryFootprint {
    /** What it keeps of the stream so far. */
    long retainedBytes();

    /** How much more it would need to end the stream now. */
    long bytesNeededToFinish();
}
