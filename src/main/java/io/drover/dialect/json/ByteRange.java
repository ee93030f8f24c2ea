package io.drover.dialect.json;

/** A range of offsets in a byte array, which includes {@code from} and excludes {@code to}. */
public record ByteRange(int from, int to) {}
