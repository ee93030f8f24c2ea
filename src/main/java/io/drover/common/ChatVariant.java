package io.drover.common;

/** The servers that speak Chat differ in a few of its fields. */
public enum ChatVariant {
    OPENAI,
    DEEPSEEK,
    OTHER
}
