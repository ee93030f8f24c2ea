package io.drover.api.admin;

import static org.assertj.core.api.Assertions.assertThat;

import io.drover.testing.GatewayTest;
import org.junit.jupiter.api.Test;

/** Tests the ids by which the first release named several deployments of one model at one provider. */
class PositionalDeploymentIdsTest extends GatewayTest {

    @Test
    void deploymentsAtOneProviderCanStillBeNamedByTheirOrder() {
        configure("""
                providers: [{name: p, type: openai, base-url: <p>, api-keys: [k]}]
                models: [{name: ordered, deployments: [{provider: p, model: east}, {provider: p, model: west}]}]
                """);

        assertThat(admin.post("/admin/deployments/ordered@p/reset", "")
                        .json()
                        .get("id")
                        .asString())
                .isEqualTo("ordered@p~east");
        assertThat(admin.post("/admin/deployments/ordered@p~2/reset", "")
                        .json()
                        .get("id")
                        .asString())
                .isEqualTo("ordered@p~west");
        assertThat(admin.post("/admin/deployments/ordered@p~3/reset", "").status())
                .isEqualTo(404);
    }
}
