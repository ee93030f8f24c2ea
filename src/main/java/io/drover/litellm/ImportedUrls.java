package io.drover.litellm;

import io.drover.config.UrlAndProxyResolver;
import java.net.URI;
import java.util.function.Predicate;

/** Judges a URL as the check of the written file will. The variables in it are not known yet, and are assumed to fit. */
final class ImportedUrls {
    private ImportedUrls() {}

    static boolean isValid(String url) {
        return passes(url, parsed -> true);
    }

    /** A provider's routes are appended to its base URL, which therefore has no query or fragment. */
    static boolean isValidBase(String url) {
        return passes(url, parsed -> parsed.getRawQuery() == null && parsed.getRawFragment() == null);
    }

    private static boolean passes(String url, Predicate<URI> condition) {
        return url.startsWith("${")
                || UrlAndProxyResolver.parseWithoutUser(url.replaceAll("\\$\\{[^}]*}", "1"))
                        .filter(condition)
                        .isPresent();
    }
}
