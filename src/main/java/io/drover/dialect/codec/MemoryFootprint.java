package io.drover.dialect.codec;

/** Reports the memory that a stream processor needs, so that the memory can be charged to the caller's key. */
public interface MemoryFootprint {
    /** Returns the bytes that are retained for the stream so far. */
    long retainedBytes();

    /** Returns the additional bytes that ending the stream now would need. */
    long bytesNeededToFinish();
}
