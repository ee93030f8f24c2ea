package io.drover.config;

import io.drover.common.SpellingSuggestions;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.util.StringUtils;

/** Validates and holds the configured MCP servers. */
public final class McpServers {

    public static final String PATH = "/mcp";

    private final @Nullable String publicUrl;
    private final Map<String, McpServer> byLowerCaseName = new LinkedHashMap<>();

    McpServers(ConfigFile file, MergedSettings merged, UrlAndProxyResolver urlResolver) {
        String configuredUrl = merged.settings().publicUrl();
        this.publicUrl = configuredUrl == null ? null : StringUtils.trimTrailingCharacter(configuredUrl, '/');
        List<McpServerEntry> entries = merged.settings().mcp().servers();
        McpTransportResolver transports = new McpTransportResolver(file, urlResolver);
        merged.fileFaults().checkEach("drover.mcp.servers", entries, McpServerEntry::name, (entry, sectionKey) -> {
            McpServer server = new McpServer(
                    entry.name(), transports.resolve(entry, sectionKey), entry.tools(), entry.timeout(), entry.pin());
            if (byLowerCaseName.put(entry.name().toLowerCase(Locale.ROOT), server) != null) {
                throw file.error(
                        sectionKey + ".name", "repeats the name " + entry.name() + "; give each server its own.");
            }
        });
        checkGrants(merged);
    }

    /** Returns the servers in the file's order. */
    public List<McpServer> all() {
        return List.copyOf(byLowerCaseName.values());
    }

    /** Finds a server by its name in any letter case. */
    public Optional<McpServer> find(String name) {
        return Optional.ofNullable(byLowerCaseName.get(name.toLowerCase(Locale.ROOT)));
    }

    /** Returns whether a path within the application is that of all servers or of one. */
    public static boolean isPath(String path) {
        return path.equals(PATH) || path.startsWith(PATH + "/");
    }

    /**
     * Returns the URLs for which a token may have been issued (RFC 8707) to be accepted at this path. There are none without
     * {@code public-url}, because a caller chooses the host that its request names.
     */
    public List<String> resourceUrlsFor(String path) {
        if (publicUrl == null || byLowerCaseName.isEmpty() || !isPath(path)) {
            return List.of();
        }
        boolean namesServer =
                find(path.substring(PATH.length()).replace("/", "")).isPresent();
        return namesServer ? List.of(publicUrl + PATH, publicUrl + path) : List.of(publicUrl + PATH);
    }

    public boolean isResourceUrl(String url) {
        return publicUrl != null && url.startsWith(publicUrl + PATH);
    }

    /** Returns the first thing that is wrong with an {@code mcp} list, in words that follow the list's name. */
    public Optional<String> validateGrants(@Nullable List<String> entries) {
        return Stream.ofNullable(entries)
                .flatMap(List::stream)
                .flatMap(entry -> validateGrant(entry).stream())
                .findFirst();
    }

    private Optional<String> validateGrant(String entry) {
        if (!entry.matches(McpGrant.PATTERN)) {
            return Optional.of("has an entry that " + McpGrant.MESSAGE + ".");
        }
        String server = McpGrant.parse(entry).server();
        if (server.contains("*") || find(server).isPresent()) {
            return Optional.empty();
        }
        String suggestion = SpellingSuggestions.didYouMean(server, byLowerCaseName.keySet());
        return Optional.of("names " + server + ", which is not among mcp.servers." + suggestion);
    }

    private void checkGrants(MergedSettings merged) {
        Settings settings = merged.settings();
        for (int i = 0; i < settings.keys().size(); i++) {
            merged.checkAllowList(
                    "drover.keys[" + i + "].mcp", settings.keys().get(i).mcp(), this::validateGrant);
        }
        for (int i = 0; i < settings.teams().size(); i++) {
            merged.checkAllowList(
                    "drover.teams[" + i + "].mcp", settings.teams().get(i).mcp(), this::validateGrant);
        }
        if (settings.signIn() != null) {
            merged.checkAllowList(
                    "drover.sign-in.member-terms.mcp",
                    settings.signIn().memberTerms().mcp(),
                    this::validateGrant);
        }
    }
}
