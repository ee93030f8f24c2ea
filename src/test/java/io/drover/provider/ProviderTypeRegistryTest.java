package io.drover.provider;

import static org.assertj.core.api.Assertions.assertThat;

import io.drover.common.Operation;
import io.drover.common.ProviderApi;
import io.drover.config.ConfigSnapshot;
import io.drover.config.ConfigSnapshots;
import io.drover.provider.spi.ProviderRoute;
import java.util.Locale;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Checks that every registered provider type is complete, including its entry in {@code catalog.json}. */
class ProviderTypeRegistryTest {
    @ParameterizedTest
    @EnumSource(ProviderType.class)
    void everyTypeCanServeAModelUnderEachOfItsSpellings(ProviderType type) {
        for (String spelling :
                new String[] {type.label(), type.name(), type.name().toLowerCase(Locale.ROOT)}) {
            ConfigSnapshot snapshot = ConfigSnapshots.of(
                    """
                    drover:
                      providers: [{name: p, type: %s, base-url: 'http://127.0.0.1', api-keys: [k]%s}]
                      models: [{name: m, deployments: [{provider: p}]}]
                    """.formatted(spelling, type == ProviderType.BEDROCK ? ", region: us-east-1" : ""));

            Provider provider = snapshot.models().get(0).deployments().get(0).provider();
            assertThat(provider.type()).isEqualTo(type);
            for (ProviderApi api : type.adapter().apis()) {
                assertThat(provider.url(new ProviderRoute(api, Operation.GENERATE, "m", false)))
                        .startsWith("http://127.0.0.1/");
            }
        }
    }
}
