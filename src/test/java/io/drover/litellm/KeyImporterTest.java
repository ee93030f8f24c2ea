package io.drover.litellm;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.drover.common.Digests;
import io.drover.config.ConfigException;
import io.drover.config.ConfigSnapshots;
import io.drover.testing.GatewayTest;
import io.drover.testing.RunningDrover;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class KeyImporterTest extends GatewayTest {

    private static final String CONFIGURATION = """
            model_list:
              - {model_name: openai/small, litellm_params: &p {model: openai/gpt-4o-mini, api_base: <p>, api_key: k}}
              - {model_name: large, litellm_params: *p, model_info: {access_groups: [premium]}}
            router_settings: {model_group_alias: {big: large}}
            general_settings: {master_key: %s}
            """.formatted(RunningDrover.ADMIN_KEY);

    @TempDir
    Path folder;

    @Test
    void secretsWorkOrAreRefusedAsInLiteLlm() throws IOException {
        LiteLlmImporter.Result result = convert("""
                key_alias,models,token,team_id,blocked,expires,rpm_limit,allowed_routes
                admin,{},#any,,,2999-01-01 00:00:00,,{llm_api_routes}
                ,{premium},#group,,f,,,{}
                ,{big},#alias,t1,,,,{}
                ,{openai/*},#pattern,,,,,{}
                ,{gone},#gone,,,,,{}
                ,{all-team-models},#team,t1,,,,{}
                ,{},#member,t1,,,,{}
                ,{},#blocked,,t,,,{}
                ,{},#expired,,,2020-01-01 00:00:00.25,,{}
                ,{},#doubtful,,,1/2/2999,,{}
                ,{},#stopped,,,,0,{}
                ,{},#manager,,,,,{management_routes}
                """, UTF_8);
        Files.writeString(drover.file(), result.yaml());
        assertThat(admin.post("/admin/reload", "").status()).isEqualTo(200);

        assertThat(statuses("any")).containsExactly(200, 200);
        assertThat(statuses("group")).containsExactly(403, 200);
        assertThat(statuses("alias")).containsExactly(403, 200);
        assertThat(statuses("pattern")).containsExactly(200, 403);
        for (String key : List.of("gone", "team", "member")) {
            assertThat(statuses(key)).as(key).containsOnly(403);
        }
        for (String key : List.of("blocked", "expired", "doubtful", "stopped", "manager")) {
            assertThat(statuses(key)).as(key).containsOnly(401);
        }
        assertThat(result.yaml()).doesNotContain("openai/*");
        assertThat(result.notes())
                .anyMatch(note -> note.contains("can call no model until you list them"))
                .anyMatch(note -> note.contains("its expires is not a time"));
    }

    @Test
    void aKeyKeepsAWildcardOnlyAsFarAsTheFileHasOne() throws IOException {
        Path file = Files.writeString(folder.resolve("litellm.yaml"), """
                model_list:
                  - {model_name: "openai/*", litellm_params: {model: "openai/*", api_key: k}}
                  - {model_name: "claude-*", litellm_params: {model: anthropic/claude-sonnet-4-6, api_key: k}}
                """);
        Path keys = Files.writeString(
                folder.resolve("keys.csv"),
                "token,models\n%s,\"{openai/o*,openai/new,gpt-4o,claude-any,anthropic/*}\"".formatted("0".repeat(64)));

        String yaml = LiteLlmImporter.convert(file, keys).yaml();

        assertThat(yaml).contains("models: [\"openai/o*\", openai/new, openai/gpt-4o, claude]");
        ConfigSnapshots.of(yaml);
    }

    @Test
    void aKeyKeepsTheNamesThatAWildcardPassesOn() throws IOException {
        Path file = Files.writeString(folder.resolve("litellm.yaml"), """
                model_list:
                  - {model_name: "*", litellm_params: {model: "groq/*", api_key: k}}
                  - {model_name: "claude-*", litellm_params: {model: "anthropic/claude-*", api_key: k}}
                """);
        Path keys = Files.writeString(
                folder.resolve("keys.csv"),
                "token,models\n%s,\"{llama,claude-new,Claude-Next,claude-haiku-4-5,claude-o*}\""
                        .formatted("0".repeat(64)));

        String yaml = LiteLlmImporter.convert(file, keys).yaml();

        assertThat(ConfigSnapshots.of(yaml).settings().keys().get(0).models())
                .containsExactly(
                        "groq/llama",
                        "anthropic/claude-new",
                        "anthropic/Claude-Next",
                        "claude-haiku-4-5",
                        "claude-o*",
                        "anthropic/claude-o*");
    }

    @Test
    void aTableThatASpreadsheetSavedGivesTheSameResult() throws IOException {
        LiteLlmImporter.Result clean = convert("""
                token,key_alias,models,blocked,expires,max_budget,budget_duration,tpm_limit,user_id,metadata
                #one,"Zoë's, ""own\"\"","{large,openai/small}",f,2999-01-01 00:00:00,12.5,7d,1000000,zoe@example.com,"{""tags"": [""x""]}"
                """, UTF_8);
        String saved = """
                Models ; TOKEN;Key_Alias;blocked;expires;max_budget;budget_duration;tpm_limit;user_id;metadata\r
                "[""large"", ""openai/small""]"; #one ;"Zoë's, ""own\"\"";FALSE;2999-01-01T02:00+02;12.50;7d;1E+06;zoe@example.com;"{""tags"":[""x""]}"\r
                ;;;;;;;;;\r
                """;

        assertThat(clean.yaml())
                .contains("tpm: 1000000", "{usd: 12.5, period: week}", "2999-01-01T00:00:00Z", "owner: zoe@example.com")
                .contains("models: [large, openai/small]", "tags: [x]");
        assertThat(convert("\uFEFF" + saved, UTF_8)).isEqualTo(clean);
        assertThat(convert(saved.replace(';', '\t'), UTF_16)).isEqualTo(clean);
    }

    @Test
    void aTableThatCouldHideALimitIsRefused() {
        assertThatThrownBy(() -> convert("token,key_alias\n#one,a\n", UTF_8))
                .isInstanceOf(ConfigException.class)
                .hasMessageContaining("the columns token and models");
        assertThatThrownBy(() -> convert("token,models,blocked\n#one,{}\n", UTF_8))
                .isInstanceOf(ConfigException.class)
                .hasMessageContaining("row 1 has 2 fields");
    }

    private List<Integer> statuses(String key) {
        return Stream.of("openai/small", "large")
                .map(model -> drover.anonymous().key(secretOf(key)).chat(model).status())
                .toList();
    }

    /** In the table, {@code #name} stands for the hash of that key's secret. */
    private LiteLlmImporter.Result convert(String table, Charset charset) throws IOException {
        String hashed =
                Pattern.compile("#(\\w+)").matcher(table).replaceAll(key -> Digests.sha256Hex(secretOf(key.group(1))));
        return LiteLlmImporter.convert(
                Files.writeString(folder.resolve("litellm.yaml"), withUrls(CONFIGURATION)),
                Files.writeString(folder.resolve("keys.csv"), hashed, charset));
    }

    private static String secretOf(String key) {
        return "sk-from-litellm-" + key;
    }
}
