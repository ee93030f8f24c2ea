package io.drover.conversation;

/** The servers that speak Chat differ in a few of its fields. */
public enum Flavor {
    OPENAI,
    DEEPSEEK,
    OTHER
}
