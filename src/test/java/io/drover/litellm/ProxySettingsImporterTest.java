package io.drover.litellm;

import static org.assertj.core.api.Assertions.assertThat;

import io.drover.config.ConfigSnapshots;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.yaml.snakeyaml.Yaml;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

class ProxySettingsImporterTest {

    private static final String MODELS = """
            model_list:
              - {model_name: a, litellm_params: {model: openai/gpt-4o, api_key: k}}
              - {model_name: a, litellm_params: {model: openai/gpt-4.1, api_key: k}}
              - {model_name: b, litellm_params: {model: openai/gpt-4o-mini, api_key: k}}
              - {model_name: c, litellm_params: {model: openai/gpt-5, api_key: k}}
            """;

    @TempDir
    Path folder;

    private JsonNode drover = JsonMapper.shared().missingNode();
    private List<String> notes = List.of();

    @ParameterizedTest
    @ValueSource(strings = {"router_settings", "litellm_settings", "general_settings"})
    void aSettingIsReadInAnySection(String section) throws IOException {
        convert(section + """
                : {master_key: os.environ/SECRET, num_retries: 2, request_timeout: 1.5, allowed_fails: 3, cooldown_time: 30,
                   drop_params: true, routing_strategy: latency-based-routing, model_group_alias: {old: {model: b, hidden: true}}}
                """);

        assertHas("/admin-key", "'${SECRET}'");
        assertHas("/resilience", "{attempts: 3, total-timeout: 1500ms, breaker: {failures: 4, open-for: 30s}}");
        assertHas("/fit", "true");
        assertHas("/models/0/balance", "latency");
        assertHas("/models/1/aliases", "[old]");
    }

    @Test
    void aSettingThatLosesToAnotherSectionGetsANote() throws IOException {
        convert("litellm_settings: {num_retries: 7}\nrouter_settings: {num_retries: 1}");

        assertHas("/resilience/attempts", "2");
        assertNote("litellm_settings.num_retries", "router_settings.num_retries applies");
    }

    @Test
    void fallbacksOfEachKindAreJoinedAndGetAttemptsOfTheirOwn() throws IOException {
        convert("""
                router_settings:
                  num_retries: 0
                  model_group_alias: {old: b}
                  fallbacks: [{a: [gone, old, a]}, {lost: [a]}]
                  context_window_fallbacks: [{a: [c]}]
                  content_policy_fallbacks: [{c: [a]}]
                litellm_settings: {default_fallbacks: [b]}
                """);

        assertHas("/models/0/fallbacks", "[b, c]");
        assertHas("/models/0/resilience/attempts", "4");
        assertThat(drover.at("/models/1").has("fallbacks")).isFalse();
        assertHas("/models/2/fallbacks", "[b]");
        assertNote("fallbacks", "gone is left out");
        assertNote("router_settings.fallbacks.lost", "No imported model");
        assertNote("router_settings.content_policy_fallbacks", "the caller gets that error");
    }

    @ParameterizedTest
    @CsvSource({
        "24h, day",
        "1h, day",
        "7d, week",
        "2d, week",
        "30d, month",
        "Monthly, month",
        "3mo, total",
        "soon, total"
    })
    void aBudgetNeverRenewsSoonerThanItDid(String duration, String period) throws IOException {
        convert("litellm_settings: {max_budget: 12.5, budget_duration: " + duration + "}");

        assertHas("/budget", "{usd: 12.5, period: " + period + "}");
    }

    @ParameterizedTest
    @ValueSource(strings = {"0", "1000000000.0"})
    void aBudgetThatLimitsNothingIsLeftOut(String usd) throws IOException {
        convert("litellm_settings: {max_budget: " + usd + "}");

        assertThat(drover.has("budget")).isFalse();
    }

    @Test
    void redisIsCarriedAndTheDatabaseIsNot() throws IOException {
        convert("""
                general_settings: {database_url: "postgresql://me:hunter2@db/litellm"}
                litellm_settings:
                  cache: true
                  cache_params: {type: redis, host: cache, password: "p@ss/1", ssl: true, ttl: 600}
                """);

        assertHas("/redis-url", "'rediss://:p%40ss%2F1@cache:6379'");
        assertHas("/cache", "{enabled: true, ttl: 10m}");
        assertNote("general_settings.database_url", "never uses LiteLLM's database");
        assertThat(drover + notes.toString()).doesNotContain("hunter2");
    }

    @Test
    void sentinelsAreCarriedWithBothPasswords() throws IOException {
        convert("""
                litellm_settings:
                  cache: true
                  cache_params:
                    {service_name: main, sentinel_nodes: [[a, 26379], [b, 26380]], password: one, sentinel_password: "t&o"}
                """);

        assertHas("/redis-url", "'redis-sentinel://:one@a:26379,b:26380?sentinelPassword=t%26o#main'");
    }

    @Test
    void aClusterIsNamedByItsFirstNode() throws IOException {
        convert("""
                litellm_settings:
                  cache: true
                  cache_params: {redis_startup_nodes: [{host: a, port: "7001"}, {host: b, port: "7002"}]}
                """);

        assertHas("/redis-url", "'redis://a:7001'");
    }

    @ParameterizedTest
    @ValueSource(strings = {"mode: default_off", "supported_call_types: []"})
    void aCacheThatServedNoCallUnaskedStaysOff(String setting) throws IOException {
        convert("litellm_settings: {cache: true, cache_params: {" + setting + "}}");

        assertHas("/cache/enabled", "false");
    }

    @Test
    void everyCheckThatIsLostGetsAWarning() throws IOException {
        convert("""
                litellm_settings: {callbacks: hooks.instance}
                general_settings: {allowed_ips: [10.0.0.1]}
                guardrails:
                  - guardrail_name: personal data
                    litellm_params:
                      guardrail: presidio
                      mode: [pre_call, post_call]
                      default_on: true
                      pii_entities_config: {EMAIL_ADDRESS: MASK, US_SSN: BLOCK, PERSON: MASK}
                  - {guardrail_name: vendor, litellm_params: {guardrail: lakera_v2, api_key: hunter2}}
                """);

        assertHas("/guardrails", """
                - {name: personal-data, type: pii, action: mask, entities: [email], stages: [request, reply], default: true}
                - {name: personal-data-2, type: pii, action: block, entities: [ssn], stages: [request, reply], default: true}
                """);
        assertNote("guardrails.personal data", "WARNING: Drover does NOT find PERSON");
        assertNote("guardrails.vendor", "WARNING");
        assertNote("litellm_settings.callbacks", "WARNING");
        assertNote("general_settings.allowed_ips", "WARNING");
        assertThat(notes.toString()).doesNotContain("hunter2");
    }

    @Test
    void aGuardrailOfOneModelAppliesToAll() throws IOException {
        convert("""
                  - {model_name: d, litellm_params: {model: openai/gpt-5, api_key: k, guardrails: [keys]}}
                guardrails: [{guardrail_name: keys, litellm_params: {guardrail: hide-secrets, mode: pre_call}}]
                """);

        assertHas("/guardrails", "[{name: keys, type: secrets, action: mask, default: true}]");
    }

    @Test
    void anMcpServerIsCarriedOnlyWithItsRestrictions() throws IOException {
        convert("""
                mcp_servers:
                  wiki: {url: "https://wiki.example/mcp", auth_type: bearer_token, auth_value: os.environ/SECRET, allowed_tools: [read]}
                  files: {transport: stdio, command: npx, args: [-y, files], env: {TOKEN: os.environ/SECRET}}
                  old: {url: "https://old.example/events", transport: sse}
                  shell: {url: "https://shell.example/mcp", disallowed_tools: [run]}
                  port: {url: "https://port.example:99999/mcp"}
                  token: {url: "https://token.example/mcp", auth_type: oauth2, token_url: "https:token.example", client_id: a, client_secret: b}
                """);

        assertThat(drover.at("/mcp/servers")).hasSize(2);
        assertHas(
                "/mcp/servers/0",
                "{name: wiki, url: 'https://wiki.example/mcp', headers: {Authorization: 'Bearer ${SECRET}'}, tools: [read]}");
        assertHas("/mcp/servers/1/command", "[npx, -y, files]");
        assertHas("/mcp/servers/1/env/TOKEN", "'${SECRET}'");
        assertNote("mcp_servers.old", "Streamable HTTP");
        assertNote("mcp_servers.shell", "cannot forbid");
        assertNote("mcp_servers.port", "with the url");
        assertNote("mcp_servers.token", "token_url");
    }

    @Test
    void eachUnknownSettingOfASectionGetsItsOwnNote() throws IOException {
        convert(
                "general_settings: {one: 1, two: 2}\nenvironment_variables: {OPENAI_API_KEY: hunter2, OPENAI_API_BASE: x}");

        assertNote("general_settings.one", "no such setting");
        assertNote("general_settings.two", "no such setting");
        assertNote("environment_variables.OPENAI_API_KEY", "Set it in Drover's environment");
        assertNote("environment_variables.OPENAI_API_BASE", "WARNING");
        assertThat(drover + notes.toString()).doesNotContain("hunter2");
    }

    /** Also loads the result, which must be a valid configuration. */
    private void convert(String settings) throws IOException {
        LiteLlmImporter.Result result =
                LiteLlmImporter.convert(Files.writeString(folder.resolve("litellm.yaml"), MODELS + settings), null);
        ConfigSnapshots.of(result.yaml(), Map.of("SECRET", "a-secret"));
        drover = parse(result.yaml()).path("drover");
        notes = result.notes();
    }

    private void assertHas(String pointer, String yaml) {
        assertThat(drover.at(pointer)).isEqualTo(parse(yaml));
    }

    private void assertNote(String subject, String words) {
        assertThat(notes).anyMatch(note -> note.startsWith(subject + ": ") && note.contains(words));
    }

    private static JsonNode parse(String yaml) {
        return JsonMapper.shared().valueToTree(new Yaml().<Object>load(yaml));
    }
}
