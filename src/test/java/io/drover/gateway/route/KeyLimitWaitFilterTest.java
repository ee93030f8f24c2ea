package io.drover.gateway.route;

import static org.assertj.core.api.Assertions.assertThat;

import io.drover.gateway.call.CallFilter;
import io.drover.gateway.filter.attempt.ProviderQuotaFilter;
import io.drover.gateway.filter.call.KeyAdmissionFilter;
import io.drover.gateway.filter.call.TargetSelectionFilter;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.springframework.cloud.gateway.filter.GatewayFilter;

class KeyLimitWaitFilterTest {

    private interface NewFilter extends CallFilter {}

    @Test
    void aFilterThatIsNotListedWaitsForTheLimits() {
        assertThat(KeyLimitWaitFilter.insertInto(List.of(
                        KeyAdmissionFilter.class,
                        TargetSelectionFilter.class,
                        NewFilter.class,
                        ProviderQuotaFilter.class)))
                .containsExactly(
                        KeyAdmissionFilter.class,
                        TargetSelectionFilter.class,
                        KeyLimitWaitFilter.class,
                        NewFilter.class,
                        ProviderQuotaFilter.class);
    }

    @Test
    void aFilterBeforeAdmissionOrAfterTheQuotaAddsNoWait() {
        List<Class<? extends GatewayFilter>> filters = List.of(
                NewFilter.class,
                KeyAdmissionFilter.class,
                TargetSelectionFilter.class,
                ProviderQuotaFilter.class,
                NewFilter.class);

        assertThat(KeyLimitWaitFilter.insertInto(filters)).isEqualTo(filters);
    }
}
