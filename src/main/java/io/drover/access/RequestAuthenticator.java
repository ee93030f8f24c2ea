package io.drover.access;

import io.drover.common.FailureKind;
import io.drover.config.IpRanges;
import io.drover.config.LiveConfig;
import io.netty.util.NetUtil;
import java.net.InetAddress;
import java.util.List;
import java.util.Optional;
import org.springframework.http.server.reactive.ServerHttpRequest;
import org.springframework.stereotype.Component;
import org.springframework.util.StringUtils;

/** Who a request is from: its keys, and its address. */
@Component
public final class RequestAuthenticator {
    private final KeyRegistry keyRegistry;
    private final LiveConfig config;

    RequestAuthenticator(KeyRegistry keyRegistry, LiveConfig config) {
        this.keyRegistry = keyRegistry;
        this.config = config;
    }

    /** @throws CallFailure unless it has valid keys that may be used from its address */
    public List<ClientKey> authenticate(ServerHttpRequest request) {
        List<ClientKey> keys = keyRegistry.identify(Credentials.of(request));
        checkAddress(keys, request);
        return keys;
    }

    /** For what belongs to one key. */
    public ClientKey authenticateSingleKey(ServerHttpRequest request) {
        List<ClientKey> keys = authenticate(request);
        if (keys.size() > 1) {
            throw FailureKind.BAD_REQUEST.because(
                    "This route is about one key. Send one, not several joined by commas.");
        }
        return keys.get(0);
    }

    /** The admin key is not taken from the query, where proxies and browsers would record it. */
    public void requireAdmin(ServerHttpRequest request) {
        if (!keyRegistry.identify(Credentials.inHeaders(request)).stream().allMatch(ClientKey::admin)) {
            throw FailureKind.FORBIDDEN.because("This route needs the admin key.");
        }
    }

    public void checkAddress(List<ClientKey> keys, ServerHttpRequest request) {
        for (ClientKey key : keys) {
            IpRanges allowed = key.policy().allowedIps();
            if (allowed != null
                    && clientAddress(request).filter(allowed::contains).isEmpty()) {
                throw FailureKind.FORBIDDEN.because(
                        "This key may not be used from the address " + addressOf(request) + ".");
            }
        }
    }

    public String addressOf(ServerHttpRequest request) {
        return clientAddress(request).map(NetUtil::toAddressString).orElse("unknown");
    }

    /** Walks X-Forwarded-For from its end for as long as the hop that wrote it is trusted; a caller can forge the rest. */
    private Optional<InetAddress> clientAddress(ServerHttpRequest request) {
        IpRanges trusted = config.current().access().trustedProxies();
        InetAddress address = request.getRemoteAddress() == null
                ? null
                : request.getRemoteAddress().getAddress();
        String[] hops = StringUtils.tokenizeToStringArray(
                String.join(",", request.getHeaders().getOrEmpty("x-forwarded-for")), ",");
        for (int i = hops.length - 1; i >= 0 && address != null && trusted.contains(address); i--) {
            // Some proxies add the port.
            address =
                    NetUtil.createInetAddressFromIpAddressString(hops[i].replaceFirst("^([\\d.]+|\\[.*]):\\d+$", "$1"));
        }
        return Optional.ofNullable(address);
    }
}
