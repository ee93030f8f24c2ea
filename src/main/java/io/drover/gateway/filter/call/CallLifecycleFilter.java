package io.drover.gateway.filter.call;

import io.drover.common.FailureKind;
import io.drover.common.Ids;
import io.drover.config.LiveConfig;
import io.drover.gateway.call.Call;
import io.drover.gateway.recording.CallRecorder;
import io.drover.gateway.recording.CallTracer;
import io.drover.gateway.route.CallPipeline;
import io.drover.ledger.JumpTolerantClock;
import org.springframework.cloud.gateway.filter.GatewayFilter;
import org.springframework.cloud.gateway.filter.GatewayFilterChain;
import org.springframework.stereotype.Component;
import org.springframework.web.server.ServerWebExchange;
import reactor.core.publisher.Mono;

/** Begins a {@link Call} on the current configuration, and releases and records it however it ends. */
@Component
public final class CallLifecycleFilter implements GatewayFilter {
    private final LiveConfig config;
    private final JumpTolerantClock clock;
    private final CallRecorder recorder;
    private final CallTracer tracer;

    CallLifecycleFilter(LiveConfig config, JumpTolerantClock clock, CallRecorder recorder, CallTracer tracer) {
        this.config = config;
        this.clock = clock;
        this.recorder = recorder;
        this.tracer = tracer;
        Ids.initialize();
    }

    @Override
    public Mono<Void> filter(ServerWebExchange exchange, GatewayFilterChain chain) {
        Call call =
                new Call(exchange, CallPipeline.endpointOf(exchange).orElseThrow(), config.current(), clock.instant());
        tracer.begin(call);
        call.onRelease(() -> recorder.close(call));
        return Mono.usingWhen(
                Mono.just(call),
                chain::filter,
                done -> release(call),
                (failed, error) -> abandon(call),
                CallLifecycleFilter::abandon);
    }

    private static Mono<Void> abandon(Call call) {
        call.fail(FailureKind.CANCELLED.because("The caller hung up."));
        return release(call);
    }

    private static Mono<Void> release(Call call) {
        call.onLoop(call::close);
        return Mono.empty();
    }
}
