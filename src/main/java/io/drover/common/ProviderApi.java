package io.drover.common;

import java.util.Locale;

/** An API through which a provider serves a model. These are the values of a deployment's setting {@code api}. */
public enum ProviderApi {
    CHAT(Dialect.CHAT),
    RESPONSES(Dialect.RESPONSES),
    MESSAGES(Dialect.MESSAGES),
    GEMINI(Dialect.GEMINI),
    /** Bedrock's InvokeModel, which takes Claude's Messages body at an address of its own. */
    INVOKE(Dialect.MESSAGES),
    CONVERSE(Dialect.CONVERSE);

    private final Dialect dialect;

    ProviderApi(Dialect dialect) {
        this.dialect = dialect;
    }

    public Dialect dialect() {
        return dialect;
    }

    /** Returns whether a request for this API can be turned into a request for its token count. */
    public boolean countsTokens() {
        return this == RESPONSES || this == MESSAGES || this == GEMINI || this == INVOKE;
    }

    public String label() {
        return name().toLowerCase(Locale.ROOT);
    }
}
