package io.drover.common;

/** The variant of the Chat dialect that a provider speaks. The variants differ in a few fields. */
public enum ChatVariant {
    OPENAI,
    DEEPSEEK,
    OTHER
}
