package io.drover.api;

import java.util.Set;
import org.springframework.core.env.Environment;
import org.springframework.web.util.UriComponentsBuilder;

/** Builds the URL at which a running Drover serves its routes, for the messages that it prints at start-up. */
public final class ServerUrlBuilder {
    private ServerUrlBuilder() {}

    /** Returns a URL that can be opened on this machine, even if Drover listens on every address. */
    public static String reachable(Environment environment) {
        String address = environment.getProperty("server.address", "");
        return of(environment, Set.of("", "0.0.0.0", "::").contains(address) ? "localhost" : address);
    }

    /** Returns the URL with the base path, if one is set, and with no slash at its end. */
    static String of(Environment environment, String host) {
        return UriComponentsBuilder.newInstance()
                .scheme(environment.containsProperty("server.ssl.bundle") ? "https" : "http")
                .host(host.contains(":") ? "[" + host + "]" : host)
                .port(environment.getProperty("local.server.port"))
                .path(environment.getProperty("spring.webflux.base-path", "").strip())
                .toUriString()
                .replaceFirst("/$", "");
    }
}
