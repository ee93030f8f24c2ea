package io.drover.provider.bedrock;

import static org.assertj.core.api.Assertions.assertThat;

import io.drover.common.Operation;
import io.drover.common.ProviderApi;
import io.drover.config.ConfigSnapshots;
import io.drover.provider.spi.ProviderAddress;
import io.drover.provider.spi.ProviderRoute;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Tests the URLs that are made from an ARN. No request is sent. */
class BedrockAdapterTest {
    private final BedrockAdapter adapter = new BedrockAdapter();

    @ParameterizedTest
    @CsvSource({"eu-west-1, eu-west-1", "us-gov-west-1, us-gov-west-1", "s3, us-east-1", "s3-us-west-2, us-east-1"})
    void anArnChangesTheHostOnlyToThatOfARegion(String inArn, String inHost) {
        assertThat(url("arn:aws:bedrock:" + inArn + ":1:inference-profile/a.b", Operation.GENERATE))
                .startsWith("https://bedrock-runtime." + inHost + ".amazonaws.com/model/");
    }

    @Test
    void anArnThatHidesItsModelIsCountedWhole() {
        assertThat(url("arn:aws:bedrock:us-east-1:1:provisioned-model/a1", Operation.COUNT_TOKENS))
                .endsWith("/model/arn%3Aaws%3Abedrock%3Aus-east-1%3A1%3Aprovisioned-model%2Fa1/count-tokens");
    }

    private String url(String model, Operation operation) {
        ProviderAddress address = ConfigSnapshots.of(
                        "drover: {providers: [{name: p, type: bedrock, region: us-east-1, api-keys: [k]}]}", Map.of())
                .providers()
                .get(0)
                .address();
        return adapter.url(address, new ProviderRoute(ProviderApi.INVOKE, operation, model, false));
    }
}
