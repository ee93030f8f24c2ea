package io.drover.config;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.drover.provider.Provider;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.Arrays;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.core.env.Environment;
import org.springframework.util.StringUtils;
import org.springframework.web.util.UriComponents;
import org.springframework.web.util.UriComponentsBuilder;
import org.springframework.web.util.UriUtils;

/** Reads the URLs of providers and the webhook, and says through which proxy each is reached. */
final class UrlResolver {
    private static final int HIGHEST_PORT = 65_535;

    private final ConfigFile file;
    private final Environment environment;

    UrlResolver(ConfigFile file, Environment environment) {
        this.file = file;
        this.environment = environment;
    }

    /** Empty unless it is an http or https URL with a host, and a port that can exist. */
    static Optional<URI> parse(String text) {
        try {
            return Optional.of(new URI(text))
                    .filter(url -> url.getScheme() != null && url.getScheme().matches("(?i)https?"))
                    .filter(url -> placeOf(url).getHost() != null)
                    .filter(url -> placeOf(url).getPort() <= HIGHEST_PORT);
        } catch (URISyntaxException | IllegalArgumentException | IllegalStateException e) {
            return Optional.empty();
        }
    }

    static boolean isTls(URI url) {
        return url.getScheme().equalsIgnoreCase("https");
    }

    /**
     * The configured proxy, or else HTTPS_PROXY where that applies.
     *
     * @param at the section that has {@code target}
     */
    Provider.@Nullable Proxy proxyFor(URI target, @Nullable String configured, String at) {
        String written = configured;
        if (written == null
                && isTls(target)
                && !bypassesProxy(requireNonNull(placeOf(target).getHost()))) {
            written = variable("HTTPS_PROXY");
        }
        if (!StringUtils.hasText(written)) {
            return null;
        }
        return parse(written.contains("://") ? written : "http://" + written)
                .filter(proxy -> !isTls(proxy))
                .map(UrlResolver::proxyAt)
                .orElseThrow(() ->
                        file.fault(at + ".proxy", "(or HTTPS_PROXY in its absence) must look like http://proxy:3128."));
    }

    private static Provider.Proxy proxyAt(URI url) {
        UriComponents place = placeOf(url);
        String host = requireNonNull(place.getHost());
        int port = place.getPort() < 0 ? 80 : place.getPort();
        // Split by hand: Spring refuses some passwords.
        String authority = url.getRawAuthority();
        int at = authority.lastIndexOf('@');
        if (at < 0) {
            return new Provider.Proxy(host, port, null, "");
        }
        String[] login = authority.substring(0, at).split(":", 2);
        return new Provider.Proxy(
                host,
                port,
                UriUtils.decode(login[0], UTF_8),
                login.length == 1 ? "" : UriUtils.decode(login[1], UTF_8));
    }

    private boolean bypassesProxy(String host) {
        String dotted = "." + host.toLowerCase(Locale.ROOT);
        return Arrays.stream(
                        StringUtils.tokenizeToStringArray(variable("NO_PROXY").toLowerCase(Locale.ROOT), ", "))
                .anyMatch(rule -> rule.equals("*") || dotted.endsWith("." + rule.replaceAll("^\\*?\\.|:\\d+$", "")));
    }

    private String variable(String name) {
        return environment
                .getProperty(name.toLowerCase(Locale.ROOT), environment.getProperty(name, ""))
                .strip();
    }

    /** Host and port. {@link URI} has neither for a name with an underscore, which Compose allows. */
    private static UriComponents placeOf(URI url) {
        String place = requireNonNullElse(url.getRawAuthority(), "").replaceFirst(".*@", "");
        return UriComponentsBuilder.fromUriString("//" + place).build();
    }
}
