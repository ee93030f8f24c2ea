package io.drover.config;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.drover.provider.Provider;
import io.drover.provider.ProxyRule;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.core.env.Environment;
import org.springframework.util.StringUtils;
import org.springframework.web.util.UriComponents;
import org.springframework.web.util.UriComponentsBuilder;
import org.springframework.web.util.UriUtils;

/** Parses the URLs of the services that Drover calls, and chooses the proxy for each. */
public final class UrlAndProxyResolver {
    private static final int MAX_PORT = 65_535;

    private final ConfigFile file;
    private final Environment environment;

    UrlAndProxyResolver(ConfigFile file, Environment environment) {
        this.file = file;
        this.environment = environment;
    }

    /** Parses an http or https URL with a host and a valid port, and returns nothing for any other text. */
    static Optional<URI> parse(String text) {
        try {
            return Optional.of(new URI(text))
                    .filter(url -> url.getScheme() != null && url.getScheme().matches("(?i)https?"))
                    .filter(url -> url.getRawAuthority() != null)
                    .filter(url -> hostAndPortOf(url).getHost() != null)
                    .filter(url -> hostAndPortOf(url).getPort() <= MAX_PORT);
        } catch (URISyntaxException | IllegalArgumentException | IllegalStateException e) {
            return Optional.empty();
        }
    }

    /** Parses a URL as {@link #parse} does, and also returns nothing if it has a user or a password. */
    public static Optional<URI> parseWithoutUser(String text) {
        return parse(text).filter(url -> !url.getRawAuthority().contains("@"));
    }

    boolean isOwnAddress(URI url) {
        return "localhost".equals(url.getHost())
                && Integer.toString(url.getPort()).equals(environment.getProperty("server.port"));
    }

    static boolean isTls(URI url) {
        return url.getScheme().equalsIgnoreCase("https");
    }

    /**
     * Returns the configured proxy, or else the one in HTTPS_PROXY if that applies to the target, or else null.
     *
     * @param sectionKey the section of the configuration to name in an error
     */
    Provider.@Nullable Proxy proxyFor(URI target, @Nullable String configured, String sectionKey) {
        boolean usesVariable = isTls(target)
                && !ProxyRule.bypasses(
                        bypassedHosts(), requireNonNull(hostAndPortOf(target).getHost()));
        return configured != null || usesVariable
                ? ruleFor(configured, sectionKey).proxy()
                : null;
    }

    /** Returns how to reach a service that has no proxy or TLS bundle of its own, such as a webhook. */
    Provider.ConnectionSettings connectionTo(URI url, String poolName, int maxConnections, String sectionKey) {
        return new Provider.ConnectionSettings(
                poolName, isTls(url), null, proxyFor(url, null, sectionKey), maxConnections);
    }

    /** Returns the same choice as {@link #proxyFor}, for https hosts that are not known yet. */
    ProxyRule ruleFor(@Nullable String configured, String sectionKey) {
        return configured == null
                ? new ProxyRule(parseProxy(variable("HTTPS_PROXY"), sectionKey), bypassedHosts())
                : new ProxyRule(parseProxy(configured, sectionKey), List.of());
    }

    private Provider.@Nullable Proxy parseProxy(String proxyUrl, String sectionKey) {
        if (!StringUtils.hasText(proxyUrl)) {
            return null;
        }
        return parse(proxyUrl.contains("://") ? proxyUrl : "http://" + proxyUrl)
                .filter(proxy -> !isTls(proxy))
                .map(UrlAndProxyResolver::toProxy)
                .orElseThrow(() -> file.error(
                        sectionKey + ".proxy", "(or HTTPS_PROXY in its absence) must look like http://proxy:3128."));
    }

    private static Provider.Proxy toProxy(URI url) {
        UriComponents hostAndPort = hostAndPortOf(url);
        String host = requireNonNull(hostAndPort.getHost());
        int port = hostAndPort.getPort() < 0 ? 80 : hostAndPort.getPort();
        // The login is split by hand, because Spring's parser refuses some passwords.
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

    private List<String> bypassedHosts() {
        return List.of(StringUtils.tokenizeToStringArray(variable("NO_PROXY").toLowerCase(Locale.ROOT), ", "));
    }

    private String variable(String name) {
        return environment
                .getProperty(name.toLowerCase(Locale.ROOT), environment.getProperty(name, ""))
                .strip();
    }

    /**
     * Parses a URL's host and port. {@link URI} gives neither for a host name with an underscore, which Compose allows.
     */
    private static UriComponents hostAndPortOf(URI url) {
        String hostAndPort = requireNonNullElse(url.getRawAuthority(), "").replaceFirst(".*@", "");
        return UriComponentsBuilder.fromUriString("//" + hostAndPort).build();
    }
}
