package io.drover.mcp.upstream;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.drover.common.FailureKind;
import org.junit.jupiter.api.Test;
import reactor.core.Disposable;
import reactor.core.publisher.Flux;

class PerKeyLimitTest {

    @Test
    void aKeyAtItsLimitIsRefusedUntilARequestEndsAndOtherKeysAreNot() {
        PerKeyLimit limit = new PerKeyLimit(1, () -> FailureKind.KEY_LIMIT.because("This key already has one."));
        Disposable running = limit.within("alice", Flux.never()).subscribe();

        assertThatThrownBy(limit.within("alice", Flux.just(1))::blockLast).hasMessageContaining("already has");
        assertThat(limit.within("bob", Flux.just(1)).blockLast()).isOne();

        running.dispose();
        assertThat(limit.within("alice", Flux.just(1)).blockLast()).isOne();
    }
}
