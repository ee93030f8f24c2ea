package io.drover.api.admin;

import static org.assertj.core.api.Assertions.assertThat;

import io.drover.testing.ClientResponse;
import io.drover.testing.GatewayTest;
import io.drover.testing.IssuedKey;
import org.junit.jupiter.api.Test;

/** Tests the warnings about models with no price when the file itself sets no budget. */
class IssuedBudgetWarningsTest extends GatewayTest {
    @Test
    void aBudgetInTheDatabaseWarnsOfEachUnpricedModelAndFallback() {
        IssuedKey key = drover.issueKey("'name': 'budget-in-database', 'budget': {'usd': 1, 'period': 'day'}");

        ClientResponse reloaded = drover.reload(withUrls("""
                providers: [{name: p, type: openai, base-url: <p>, api-keys: [k]}]
                models: [{name: gpt-4o, deployments: [{provider: p}], fallbacks: [p/spare]},
                         {name: home-made, deployments: [{provider: p}]}]
                """));
        admin.send("DELETE", key.path(), "");

        assertThat(reloaded.json().path("warnings").toString())
                .contains("home-made at p has no price", "p/spare at p has no price")
                .doesNotContain("gpt-4o");
        assertThat(output.awaitLine("home-made at p")).contains("a key with a budget cannot call it");
    }
}
