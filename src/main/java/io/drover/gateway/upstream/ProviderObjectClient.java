package io.drover.gateway.upstream;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.drover.common.CallFailure;
import io.drover.common.Dialect;
import io.drover.common.FailureKind;
import io.drover.common.ProviderApi;
import io.drover.config.LiveConfig;
import io.drover.gateway.body.HeapBudgets;
import io.drover.limits.MemoryBudget;
import io.drover.provider.Provider;
import io.drover.provider.ProviderAccount;
import io.drover.provider.credentials.CredentialCache;
import io.drover.provider.credentials.SignableRequest;
import io.drover.provider.spi.ProviderError;
import io.netty.channel.EventLoop;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.springframework.http.HttpMethod;
import org.springframework.http.MediaType;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Mono;
import reactor.netty.ByteBufFlux;

/** Sends a provider account a request about an object that it holds, such as a stored response. No model runs, so nothing is billed. */
@Component
public final class ProviderObjectClient {
    /** @param path the path below OpenAI's base URL, with any query, already encoded */
    public record Request(HttpMethod method, String path, byte[] body) {}

    private static final Duration TIMEOUT = Duration.ofSeconds(60);

    private final LiveConfig config;
    private final ProviderClients clients;
    private final ProviderCredentials providerCredentials;
    private final MemoryBudget replyMemory;

    ProviderObjectClient(
            LiveConfig config,
            ProviderClients clients,
            ProviderCredentials providerCredentials,
            HeapBudgets heapBudgets) {
        this.config = config;
        this.clients = clients;
        this.providerCredentials = providerCredentials;
        this.replyMemory = heapBudgets.replies();
    }

    /**
     * Returns the body of the provider's reply. A refusal that concerns the request is relayed, and any other error is
     * classified as it is for a call.
     *
     * @param keyId the client key to which the reply is charged while it is read
     */
    public Mono<byte[]> send(ProviderAccount account, Request request, String keyId, EventLoop loop) {
        Provider provider = account.provider();
        String[] pathAndQuery = request.path().split("\\?", 2);
        String base = provider.objectUrl(pathAndQuery[0]);
        String url = pathAndQuery.length == 1 ? base : base + (base.contains("?") ? "&" : "?") + pathAndQuery[1];
        Map<String, String> headers = new HashMap<>(Map.of("content-type", MediaType.APPLICATION_JSON_VALUE));
        provider.addHeaders(headers);

        CredentialCache credentials = providerCredentials.of(provider);
        if (credentials == null) {
            provider.authenticate(account.key(), ProviderApi.RESPONSES, headers);
            return exchange(provider, request, url, headers, keyId, loop);
        }
        return credentials.get().flatMap(credential -> {
            headers.putAll(credential.headersFor(
                    new SignableRequest(request.method(), url, headers, List.of(ByteBuffer.wrap(request.body())))));
            return exchange(provider, request, url, headers, keyId, loop)
                    .onErrorMap(CallFailure.class, failure -> failure.mapText(credential::redact));
        });
    }

    private Mono<byte[]> exchange(
            Provider provider, Request request, String url, Map<String, String> headers, String keyId, EventLoop loop) {
        return clients.clientFor(provider, loop, true)
                .headers(sent -> headers.forEach(sent::set))
                .request(io.netty.handler.codec.http.HttpMethod.valueOf(
                        request.method().name()))
                .uri(url)
                .send((sent, out) -> request.body().length == 0 ? out : out.sendByteArray(Mono.just(request.body())))
                .response((response, body) -> read(body, keyId)
                        .map(bytes -> requireSuccess(provider, response.status().code(), bytes)))
                .single()
                .timeout(
                        TIMEOUT,
                        Mono.error(() -> FailureKind.TIMEOUT.because(provider.name() + " did not answer in time.")))
                .onErrorMap(
                        error -> !(error instanceof CallFailure),
                        error -> FailureKind.UNREACHABLE.because(
                                provider.name() + " could not answer. " + ConnectErrorMessages.describe(error)));
    }

    private Mono<byte[]> read(ByteBufFlux body, String keyId) {
        long maxBytes = config.current().settings().maxReplySize().toBytes();
        return Mono.using(
                () -> replyMemory.open(keyId),
                memory -> body.asByteArray()
                        .collect(ByteArrayOutputStream::new, (bytes, piece) -> {
                            long size = (long) bytes.size() + piece.length;
                            if (size > maxBytes) {
                                throw FailureKind.BAD_REPLY.because(
                                        "The provider's reply is larger than max-reply-size.");
                            }
                            if (!memory.tryResize(size, 0)) {
                                throw replyMemory.refusal();
                            }
                            bytes.writeBytes(piece);
                        })
                        .map(ByteArrayOutputStream::toByteArray),
                MemoryBudget.Hold::close);
    }

    private static byte[] requireSuccess(Provider provider, int status, byte[] body) {
        if (status / 100 == 2) {
            return body;
        }
        String text = provider.redact(new String(body, UTF_8));
        FailureKind kind = switch (status) {
            case 400, 409, 422 -> FailureKind.BAD_REQUEST;
            case 404, 405 -> FailureKind.NOT_FOUND;
            default -> null;
        };
        CallFailure classified = provider.classifyError(Dialect.CHAT, status, ProviderError.parse(text), null);
        throw kind == null
                ? classified
                        .kind()
                        .because(
                                provider.name() + " could not answer. " + classified.getMessage(),
                                classified.retryAfter())
                : new CallFailure(
                        kind,
                        classified.getMessage(),
                        null,
                        new CallFailure.ProviderResponse(Dialect.CHAT, status, text));
    }
}
