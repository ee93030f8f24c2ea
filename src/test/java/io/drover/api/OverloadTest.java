package io.drover.api;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.drover.testing.ClientResponse;
import io.drover.testing.GatewayTest;
import io.drover.testing.RawCaller;
import io.drover.testing.RunningDrover;
import io.drover.testing.Sample;
import io.drover.testing.ScriptedProvider;
import io.drover.testing.TestClient;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.epoll.Epoll;
import io.netty.util.concurrent.EventExecutor;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;
import org.springframework.http.client.ReactorResourceFactory;
import org.springframework.http.server.reactive.ReactorHttpHandlerAdapter;
import org.springframework.web.server.WebHandler;
import org.springframework.web.server.adapter.WebHttpHandlerBuilder;
import reactor.core.publisher.Mono;
import reactor.netty.DisposableServer;
import reactor.netty.http.server.HttpServer;

class OverloadTest extends GatewayTest {

    private final AtomicBoolean paused = new AtomicBoolean(true);

    @Test
    void afterAPauseThoseWhoWaitedAreServedAndThoseWhoLeftReachNoProvider() throws IOException {
        assumeTrue(Epoll.isAvailable(), "Only epoll reports a hang-up together with the request before it");
        ScriptedProvider provider = serve("openai-compatible").always(Sample::answer);
        List<RawCaller> waiting = new ArrayList<>();
        try {
            pauseEventLoops();
            for (int i = 0; i < 40; i++) {
                call().close();
                waiting.add(call());
            }
        } finally {
            paused.set(false);
        }

        for (RawCaller caller : waiting) {
            try (caller) {
                assertThat(caller.status()).isEqualTo(200);
            }
        }
        awaitMetricIncrease(40, "drover_requests_shed_total", "reason=caller_left");
        assertThat(provider.requests()).hasSize(40);
    }

    @Test
    void aRefusalIsInTheCallersDialectAndSparesProbesAndTheAdminApi() {
        MeterRegistry registry = new SimpleMeterRegistry();
        DisposableServer server = serveBehind(
                new OverloadFilter(drover.bean(ServedRoutes.class), registry, 0, 100),
                exchange -> exchange.getResponse().setComplete());
        try {
            TestClient caller = new TestClient("http://127.0.0.1:" + server.port());
            ClientResponse chat = caller.post("/v1/chat/completions", "{}");
            ClientResponse messages = caller.post("/v1/messages", "{}");

            assertThat(chat.status()).isEqualTo(503);
            assertThat(chat.header("retry-after")).isEqualTo("1");
            assertThat(chat.json().at("/error/code").asString()).isEqualTo("overloaded");
            assertThat(messages.json().at("/error/type").asString()).isEqualTo("overloaded_error");
            assertThat(List.of("/health", "/health/readiness", "/actuator/health", "/admin/keys", "/ui/"))
                    .allSatisfy(path -> assertThat(caller.get(path).status()).isEqualTo(200));
            assertThat(registry.counter("drover.requests.shed", "reason", "overloaded")
                            .count())
                    .isEqualTo(2);
        } finally {
            server.disposeNow();
        }
    }

    @Test
    void aRequestBeyondWhatTheHeapHoldsIsRefusedUntilAnotherEnds() throws IOException {
        AtomicBoolean holding = new AtomicBoolean();
        DisposableServer server = serveBehind(
                new OverloadFilter(drover.bean(ServedRoutes.class), new SimpleMeterRegistry(), Long.MAX_VALUE, 1),
                exchange -> holding.getAndSet(true) ? exchange.getResponse().setComplete() : Mono.never());
        try {
            TestClient caller = new TestClient("http://127.0.0.1:" + server.port());
            try (Socket first = new Socket(InetAddress.getLoopbackAddress(), server.port())) {
                first.getOutputStream().write("GET /v1/models HTTP/1.1\r\nhost: drover\r\n\r\n".getBytes(UTF_8));
                await().untilTrue(holding);

                ClientResponse refused = caller.get("/v1/models");

                assertThat(refused.status()).isEqualTo(503);
                assertThat(refused.json().at("/error/message").asString()).contains("heap");
                assertThat(caller.get("/health").status()).isEqualTo(200);
            }
            // The first slot comes back after a hang-up, and the second after an answer.
            await().until(() -> caller.get("/v1/models").status() == 200);
            await().until(() -> caller.get("/v1/models").status() == 200);
        } finally {
            server.disposeNow();
        }
    }

    @Test
    void oneTurnAcceptsEveryConnectionThatIsWaiting() throws IOException {
        DisposableServer server = new AcceptBatchSize()
                .apply(HttpServer.create().host("127.0.0.1"))
                .bindNow();
        try {
            server.channel()
                    .eventLoop()
                    .submit(() -> server.channel().config().setAutoRead(false))
                    .syncUninterruptibly();
            CompletableFuture<Integer> firstBatch = new CompletableFuture<>();
            server.channel().pipeline().addFirst(new ChannelInboundHandlerAdapter() {
                private int accepted;

                @Override
                public void channelRead(ChannelHandlerContext context, Object connection) {
                    accepted++;
                    context.fireChannelRead(connection);
                }

                @Override
                public void channelReadComplete(ChannelHandlerContext context) {
                    firstBatch.complete(accepted);
                }
            });
            for (int i = 0; i < 40; i++) {
                new Socket(InetAddress.getLoopbackAddress(), server.port()).close();
            }

            server.channel().config().setAutoRead(true);

            assertThat(firstBatch).succeedsWithin(Duration.ofSeconds(30)).isEqualTo(40);
        } finally {
            server.disposeNow();
        }
    }

    private static DisposableServer serveBehind(OverloadFilter filter, WebHandler handler) {
        return HttpServer.create()
                .host("127.0.0.1")
                .handle(new ReactorHttpHandlerAdapter(
                        WebHttpHandlerBuilder.webHandler(handler).filter(filter).build()))
                .bindNow();
    }

    private RawCaller call() {
        return RawCaller.post(
                drover, RunningDrover.CLIENT_KEY, Sample.CHAT.path("m", false), Sample.CHAT.request("m", false));
    }

    /** The loops spin, because the tests forbid them to block. */
    private void pauseEventLoops() {
        for (EventExecutor loop :
                drover.bean(ReactorResourceFactory.class).getLoopResources().onServer(true)) {
            AtomicBoolean spinning = new AtomicBoolean();
            loop.execute(() -> {
                while (paused.get()) {
                    spinning.set(true);
                }
            });
            await().untilTrue(spinning);
        }
    }
}
