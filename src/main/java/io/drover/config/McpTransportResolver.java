package io.drover.config;

import static java.util.Objects.requireNonNullElse;

import java.net.URI;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Validates how one {@link McpServerEntry} is reached, and builds its transport. */
final class McpTransportResolver {

    private static final int MAX_CONNECTIONS = 1000;

    /** Drover sets these for each request, and a server refuses one that comes twice. */
    private static final String OWN_HEADERS =
            "(?i)mcp-(protocol-version|session-id|method|name)|accept|content-(type|length)";

    private final ConfigFile file;
    private final UrlAndProxyResolver urlResolver;

    McpTransportResolver(ConfigFile file, UrlAndProxyResolver urlResolver) {
        this.file = file;
        this.urlResolver = urlResolver;
    }

    McpServer.Transport resolve(McpServerEntry entry, String sectionKey) {
        if (entry.url() != null) {
            refuse(entry.command(), sectionKey + ".command", "url");
            refuse(entry.env(), sectionKey + ".env", "url");
            return httpOf(entry, parse(entry.url(), sectionKey + ".url"), sectionKey);
        }
        if (entry.command() == null) {
            throw file.error(sectionKey + ".url", "is missing; add it, or the command that starts the server.");
        }
        refuse(entry.headers(), sectionKey + ".headers", "command");
        refuse(entry.oauth(), sectionKey + ".oauth", "command");
        if (entry.command().isEmpty() || entry.command().get(0).isBlank()) {
            throw file.error(sectionKey + ".command", "must begin with a program, as in [npx, some-server].");
        }
        return new McpServer.Stdio(entry.command(), requireNonNullElse(entry.env(), Map.of()));
    }

    private McpServer.Http httpOf(McpServerEntry entry, URI url, String sectionKey) {
        Map<String, String> headers = requireNonNullElse(entry.headers(), Map.of());
        ProviderResolver.checkHeaders(file, headers, sectionKey);
        McpServerEntry.OAuthEntry oauth = entry.oauth();
        for (String name : headers.keySet()) {
            if (name.matches(OWN_HEADERS)) {
                throw file.error(sectionKey + ".headers." + name, "is set by Drover for each request; remove it.");
            }
            if (name.equalsIgnoreCase("authorization")) {
                refuse(oauth, sectionKey + ".oauth", "an Authorization header");
            }
        }
        return new McpServer.Http(
                url,
                headers,
                urlResolver.connectionTo(url, "mcp:" + entry.name(), MAX_CONNECTIONS, sectionKey),
                oauth == null ? null : oauthOf(oauth, entry.name(), sectionKey + ".oauth"));
    }

    private McpServer.OAuth oauthOf(McpServerEntry.OAuthEntry entry, String server, String sectionKey) {
        URI url = parse(entry.tokenUrl(), sectionKey + ".token-url");
        return new McpServer.OAuth(
                url,
                entry.clientId(),
                entry.clientSecret(),
                entry.scopes(),
                urlResolver.connectionTo(url, "mcp-oauth:" + server, MAX_CONNECTIONS, sectionKey));
    }

    private URI parse(String url, String settingKey) {
        return UrlAndProxyResolver.parseWithoutUser(url)
                .orElseThrow(
                        () -> file.error(settingKey, "must be an http or https URL, with no user or password in it."));
    }

    private void refuse(@Nullable Object value, String settingKey, String other) {
        if (value != null) {
            throw file.error(settingKey, "cannot be given together with " + other + "; keep one of them.");
        }
    }
}
