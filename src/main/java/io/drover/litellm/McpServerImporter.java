package io.drover.litellm;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/** Imports {@code mcp_servers}. A server whose restrictions or sign-in Drover cannot keep is left out. */
final class McpServerImporter {

    private static final String OWN_HEADERS = "(?i)mcp-.*|accept|content-(type|length)";

    private final Section drover;
    private final Notes notes;
    private final Set<String> takenNames = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);

    McpServerImporter(Section drover, Notes notes) {
        this.drover = drover;
        this.notes = notes;
    }

    /** Returns the names of the servers that LiteLLM opens to every key. */
    List<String> run(ProxySettings settings) {
        List<String> open = new ArrayList<>();
        for (Setting section : settings.all("mcp_servers")) {
            for (Setting entry : section.members()) {
                importServer(entry)
                        .filter(name -> entry.get("allow_all_keys").flag().orElse(false))
                        .ifPresent(open::add);
            }
        }
        if (drover.has("mcp")) {
            notes.add(
                    "mcp_servers",
                    "a key can use a server only if its mcp list or its team's names it, and the admin key can use none."
                            + " At /mcp, tools are named server__tool.");
        }
        return open;
    }

    private Optional<String> importServer(Setting entry) {
        String name = entry.name().replaceAll("[^\\w-]+|__+", "-").replaceAll("^[_-]+|[_-]+$", "");
        Section server = new Section().put("name", name);
        Optional<String> obstacle =
                entry.get("command").isPresent() ? putCommand(entry, server) : putUrl(entry, server);
        if (entry.get("allowed_params").isPresent()
                || (entry.get("disallowed_tools").isPresent()
                        && !entry.get("allowed_tools").isPresent())) {
            obstacle = Optional.of(
                    "Drover cannot forbid single tools or arguments. Add it with the tools that are allowed.");
        }
        if (obstacle.isEmpty() && (name.isEmpty() || name.length() > 40 || !takenNames.add(name))) {
            obstacle = Optional.of("Add it under mcp.servers with a name of its own, of up to 40 characters.");
        }
        if (obstacle.isPresent()) {
            entry.leaveOut(obstacle.get());
            return Optional.empty();
        }
        if (!name.equals(entry.name())) {
            notes.add(entry.path(), "is named " + name + " in Drover.");
        }
        entry.get("allowed_tools").texts().forEach(tool -> server.add("tools", Variables.literal(tool)));
        ResilienceImporter.seconds(entry.get("timeout")).ifPresent(timeout -> server.put("timeout", timeout));
        entry.get("description").leaveOut("It changes no call. Keep it as a comment if you need it.");
        entry.get("access_groups").leaveOut("Name the server in the mcp list of each key or team.");
        entry.get("extra_headers").leaveOut("A caller's headers do not reach a server. Set fixed ones in headers.");
        drover.section("mcp").add("servers", server);
        return Optional.of(name);
    }

    /** Returns why the server cannot be imported, if so. */
    private static Optional<String> putCommand(Setting entry, Section server) {
        entry.get("transport").take();
        List<String> command = new ArrayList<>();
        entry.get("command").value().ifPresent(command::add);
        entry.get("args")
                .items()
                .forEach(argument -> command.add(argument.value().orElse("")));
        // LiteLLM passes these two on by itself, and launchers such as npx need them.
        Section env = server.put("command", command)
                .section("env")
                .put("PATH", Variables.placeholder("PATH", "/usr/local/bin:/usr/bin:/bin"))
                .put("HOME", Variables.placeholder("HOME", "/tmp"));
        entry.get("env").members().forEach(each -> each.value().ifPresent(value -> env.put(each.name(), value)));
        return command.isEmpty() ? Optional.of("Its command must be the name of one program.") : Optional.empty();
    }

    /** Returns why the server cannot be imported, if so. */
    private static Optional<String> putUrl(Setting entry, Section server) {
        String url = entry.get("url").value().orElse("");
        String transport = entry.get("transport").text().orElse(url.matches(".*/sse/?") ? "sse" : "http");
        if (entry.get("spec_path").isPresent()) {
            return Optional.of("Drover makes no tools from an OpenAPI description. Run an MCP server for that API.");
        }
        if (transport.equalsIgnoreCase("sse") || !ImportedUrls.isValid(url)) {
            return Optional.of(
                    "Add it under mcp.servers with the url of its Streamable HTTP endpoint, which is often /mcp.");
        }
        Section headers = server.put("url", url).section("headers");
        for (Setting header : entry.get("static_headers").members()) {
            if (header.name().matches(OWN_HEADERS)) {
                header.leaveOut("Drover sets this header itself.");
            } else {
                header.value().ifPresent(value -> headers.put(header.name(), value));
            }
        }
        return putCredentials(entry, server);
    }

    private static Optional<String> putCredentials(Setting entry, Section server) {
        String type = entry.get("auth_type").text().orElse("none").toLowerCase(Locale.ROOT);
        if (type.equals("oauth2")) {
            return putOAuth(entry, server.section("oauth"));
        }
        if (type.equals("none")) {
            return Optional.empty();
        }
        Optional<String> given =
                entry.get("auth_value").or(entry.get("authentication_token")).value();
        if (given.isEmpty()) {
            return Optional.of("It has no auth_value. Add it under mcp.servers with its credentials in headers.");
        }
        String secret = given.get();
        Section headers = server.section("headers");
        switch (type) {
            case "bearer_token" -> headers.put("Authorization", "Bearer " + secret);
            case "token" -> headers.put("Authorization", "token " + secret);
            case "authorization" -> headers.put("Authorization", secret);
            case "api_key" -> headers.put("X-API-Key", secret);
            case "basic" -> {
                if (Variables.isIn(secret)) {
                    return Optional.of("Add it under mcp.servers with an Authorization header in Base64.");
                }
                headers.put("Authorization", "Basic " + Base64.getEncoder().encodeToString(secret.getBytes(UTF_8)));
            }
            default -> {
                return Optional.of(
                        "Drover has no such auth_type. It can send fixed headers, or use OAuth client credentials.");
            }
        }
        return Optional.empty();
    }

    private static Optional<String> putOAuth(Setting entry, Section oauth) {
        for (String name : List.of("token_url", "client_id", "client_secret")) {
            Optional<String> value = entry.get(name).value();
            if (value.isEmpty() || entry.get("authorization_url").isPresent()) {
                return Optional.of(
                        "Drover signs in to a server only with OAuth client credentials, and not as each user.");
            }
            if (name.equals("token_url") && !ImportedUrls.isValid(value.get())) {
                return Optional.of("Its token_url must be an http or https URL with no password.");
            }
            oauth.put(name.replace('_', '-'), value.get());
        }
        entry.get("scopes").texts().forEach(scope -> oauth.add("scopes", scope));
        return Optional.empty();
    }
}
