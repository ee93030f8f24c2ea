package io.drover.api.admin;

import static org.assertj.core.api.Assertions.assertThat;

import io.drover.testing.ClientResponse;
import io.drover.testing.GatewayTest;
import io.drover.testing.IssuedKey;
import org.junit.jupiter.api.Test;

/** Tests the warnings about issued keys whose team is not configured. */
class IssuedKeyWarningsTest extends GatewayTest {
    @Test
    void aKeyForATeamThatIsNotConfiguredIsIssuedWithAWarning() {
        serve("openai", "teams: [{name: platform}, {name: search}]");

        ClientResponse issued = admin.send("POST", "/admin/keys", "{'name': 'misspelt-team', 'team': 'platfrom'}");
        String path = "/admin/keys/" + issued.json().path("id").asString();

        assertThat(issued.status()).isEqualTo(201);
        assertThat(warningsIn(issued)).contains("team is platfrom", "Did you mean platform?");
        assertThat(warningsIn(admin.send("PATCH", path, "{'team': 'serch'}"))).contains("Did you mean search?");
        assertThat(warningsIn(admin.send("PATCH", path, "{'team': 'Platform'}")))
                .isEqualTo("[]");
        admin.send("DELETE", path, "");
    }

    @Test
    void aReloadThatRenamesTheTeamOfAnIssuedKeyWarns() {
        serve("openai", "teams: [{name: archive}]");
        IssuedKey key = drover.issueKey("'name': 'left-behind', 'team': 'archive'");

        ClientResponse reloaded = drover.reload(withUrls("""
                providers: [{name: p, type: openai, base-url: <p>, api-keys: [k]}]
                teams: [{name: archives}]
                """));

        assertThat(warningsIn(reloaded)).contains("issued key left-behind is archive");
        assertThat(output.awaitLine("issued key left-behind")).contains("Did you mean archives?");
        admin.send("DELETE", key.path(), "");
    }

    private static String warningsIn(ClientResponse answer) {
        return answer.json().path("warnings").toString();
    }
}
