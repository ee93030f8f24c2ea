package io.drover.conversation;

import java.util.Locale;

/** A tool that a provider runs itself, and for which it may charge a fee beside the tokens. */
public enum HostedTool {
    WEB_SEARCH,
    FILE_SEARCH,
    CODE_EXECUTION,
    IMAGE_GENERATION;

    public String label() {
        return name().toLowerCase(Locale.ROOT);
    }
}
