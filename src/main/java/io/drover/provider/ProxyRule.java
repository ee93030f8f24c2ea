package io.drover.provider;

import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * A proxy, and the hosts that are reached without it.
 *
 * @param bypassed the entries of {@code NO_PROXY}, in lower case
 */
public record ProxyRule(Provider.@Nullable Proxy proxy, List<String> bypassed) {

    public Provider.@Nullable Proxy proxyFor(String host) {
        return bypasses(bypassed, host) ? null : proxy;
    }

    /** Returns whether one of these entries of {@code NO_PROXY} covers the host. */
    public static boolean bypasses(List<String> entries, String host) {
        String dotted = "." + host.toLowerCase(Locale.ROOT);
        return entries.stream()
                .anyMatch(entry -> entry.equals("*") || dotted.endsWith("." + entry.replaceAll("^\\*?\\.|:\\d+$", "")));
    }
}
