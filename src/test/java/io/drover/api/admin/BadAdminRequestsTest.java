package io.drover.api.admin;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;

import io.drover.testing.ClientResponse;
import io.drover.testing.GatewayTest;
import io.drover.testing.IssuedKey;
import io.drover.testing.LoopbackServer;
import io.drover.testing.RunningDrover;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Tests that the admin API refuses invalid requests and says what is wrong. */
class BadAdminRequestsTest extends GatewayTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
        'name': null                                      | name
        'name': ' '                                       | name
        'name': 'Admin'                                   | name
        'name': 'two\\nlines'                             | name
        'name': 'k', 'rmp': 5                             | rmp
        'name': 'k', 'secret': 'mine'                     | secret
        'name': 'k', 'team': 7                            | team
        'name': 'k', 'models': 'm'                        | models
        'name': 'k', 'providers': []                      | providers
        'name': 'k', 'rpm': 0                             | rpm
        'name': 'k', 'tpm': 1.5                           | tpm
        'name': 'k', 'max_concurrent': 3000000000         | max_concurrent
        'name': 'k', 'best_priority': 6                   | best_priority
        'name': 'k', 'budget': 5                          | budget
        'name': 'k', 'budget': {'usd': -1, 'period': 'day'}    | budget.usd
        'name': 'k', 'budget': {'usd': 1e400, 'period': 'day'} | budget.usd
        'name': 'k', 'budget': {'usd': 1e2147483647, 'period': 'day'} | budget.usd
        'name': 'k', 'budget': {'usd': 1e-41, 'period': 'day'} | budget.usd
        'name': 'k', 'tpm': 1000000000001                 | tpm
        'name': 'k', 'budget': {'usd': 1, 'period': 'year'}    | budget.period
        'name': 'k', 'budget': {'eur': 1}                 | budget.eur
        'name': 'k', 'allowed_ips': ['10.0.0.0/33']       | allowed_ips
        'name': 'k', 'allowed_ips': ['localhost']         | allowed_ips
        'name': 'k', 'expires_at': '2027-02-30'           | expires_at
        'name': 'k', 'expires_at': '2027-02-01T10:00:00'  | expires_at
        'name': 'k', 'expires_at': '2999-12-31T23:00:00-05:00' | expires_at
        """)
    void aBadFieldOfAKeyIsNamedAndNothingChanges(String fields, String field) {
        IssuedKey key = drover.issueKey("'name': 'untouched'");
        List<String> before = admin.get("/admin/audit").rows("id");

        for (ClientResponse answer :
                List.of(admin.send("POST", "/admin/keys", "{" + fields + "}"), key.patch(fields))) {
            assertThat(answer.status()).isEqualTo(400);
            assertThat(answer.error()).startsWith(field + " ");
        }
        assertThat(admin.get("/admin/audit").rows("id")).isEqualTo(before);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"", "[]", "{'name':", "{'name': 'a', 'name': 'b'}", "{'name': 'a'} x", "{'rpm': 1e99999999999}"})
    void aBodyThatIsNotOneJsonObjectIsRefused(String body) {
        assertThat(admin.send("POST", "/admin/keys", body).toString())
                .startsWith("400")
                .contains("The body");
    }

    @Test
    void aZeroWithAHugeExponentLeavesTheListsReadable() {
        IssuedKey key = drover.issueKey("'name': 'zero', 'budget': {'usd': 0e999999, 'period': 'day'}");
        key.patch("'budget': {'usd': 0e999999, 'period': 'month'}");

        assertThat(admin.get("/admin/keys").rows("name", "budget/usd", "budget/period"))
                .contains("zero 0 month");
        assertThat(admin.get("/admin/audit").status()).isEqualTo(200);
    }

    @ParameterizedTest
    @CsvSource({
        "usage?group_by=colour, group_by",
        "usage?groupby=model, groupby",
        "usage?group_by=key&group_by=team, group_by",
        "usage?group_by=session&daily=true, daily",
        "usage?from=yesterday, from",
        "usage?from=2027-02-03&to=2027-02-01, to",
        "usage?from=2027-02-02&to=2027-02-01, to",
        "usage?from=2027-11-01&to=2027-11-31, to",
        "usage?format=xml, format",
        "calls?from=1970-01-01T00:00:00%2B05:00, from",
        "calls?status=ok, status",
        "calls?limit=1001, limit",
        "audit?limit=0, limit"
    })
    void aBadParameterIsNamed(String query, String parameter) {
        ClientResponse answer = admin.get("/admin/" + query);

        assertThat(answer.status()).isEqualTo(400);
        assertThat(answer.error()).startsWith(parameter + " ");
    }

    @ParameterizedTest
    @CsvSource({
        "GET, keys",
        "POST, keys",
        "PATCH, keys/k",
        "DELETE, keys/k",
        "GET, teams",
        "GET, usage",
        "GET, calls",
        "GET, calls/c",
        "GET, audit"
    })
    void aClientKeyOpensNoAdminRoute(String method, String route) {
        assertThat(client.send(method, "/admin/" + route, "{'name': 'mine'}").status())
                .isEqualTo(403);
    }

    @Test
    void aKeyPolicyHasItsOwnSizeLimit() {
        assertThat(admin.post("/admin/keys", " ".repeat(256 * 1024 + 1)).toString())
                .startsWith("413")
                .contains("262144");
    }

    @Test
    void aStalledUploadOfAKeyPolicyTimesOut() throws IOException {
        serve("openai", "upload-timeout: 50ms");

        try (Socket caller = new Socket(InetAddress.getLoopbackAddress(), drover.port())) {
            caller.setSoTimeout(10_000);
            caller.getOutputStream()
                    .write("POST /admin/keys HTTP/1.1\r\nhost: drover\r\nx-api-key: %s\r\ncontent-length: 9\r\n\r\n{"
                            .formatted(RunningDrover.ADMIN_KEY)
                            .getBytes(US_ASCII));

            assertThat(LoopbackServer.readHead(caller.getInputStream()).get(0)).contains("408");
        }
    }
}
