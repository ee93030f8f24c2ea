package io.drover.api.ui;

import static org.assertj.core.api.Assertions.assertThat;

import io.drover.testing.Sample;
import io.drover.testing.Script;
import io.drover.testing.ScriptedProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.openqa.selenium.Keys;

/** Tests how the dashboard shows, compares and erases captured content. */
class CapturedContentIT extends BrowserTest {
    private static final String HOSTILE = "<img src=x onerror=alert(1)>";
    private static final String IMAGE = "http://127.0.0.1:1/ewe.png";

    @ParameterizedTest
    @EnumSource(Sample.class)
    void aCallIsShownAsAConversationAndSentToAnotherModel(Sample sample) {
        ScriptedProvider provider = serveTwoModels(sample).always(Sample::answer);
        String id = admin.send("POST", sample.path("m", false), conversationIn(sample))
                .header("x-drover-call-id");
        openCall(id);
        browser.awaitText(".captured", "audit trail");
        assertThat(readingsOf(id)).isZero();

        browser.click("Show");
        assertThat(browser.awaitText(".captured", "Hello wörld"))
                .containsSubsequence("Be brief", HOSTILE, IMAGE, "Tool call: count", "north", "Tool result", "41 ewes");
        assertThat(browser.evaluate("document.querySelector('main img')")).isNull();
        assertThat(readingsOf(id)).isOne();

        browser.click("Compare in the Playground");
        browser.click("Send");
        browser.awaitText(".comparison > :last-child", "Answered by other", "Hello wörld");
        browser.awaitText(".comparison > :first-child", "Captured from m", "Hello wörld");
        assertThat(provider.request(1).json().toString()).contains("Be brief", "north", "41 ewes");
    }

    @Test
    void aComparedReplyThatWasCutOffSaysSo() {
        serveTwoModels(Sample.CHAT)
                .next(
                        Script.ok(Sample.CHAT.reply()),
                        Script.ok(Sample.CHAT.reply().replace("\"stop\"", "\"length\"")));
        openCall(client.chat("m").header("x-drover-call-id"));
        browser.click("Show");
        browser.awaitText(".captured h3", "Reply");
        browser.click("Compare in the Playground");
        browser.click("Send");

        browser.awaitText(".comparison > :last-child", "reached a limit");
        assertThat(browser.awaitText(".comparison > :first-child", "Hello wörld"))
                .doesNotContain("reached a limit");
    }

    @Test
    void aStreamedConverseCallIsShownAndSentToAnotherModel() {
        serveTwoModels(Sample.MESSAGES).always(Sample::answer);
        openCall(admin.send("POST", "/model/m/converse-stream", """
                {'system':[{'text':'Be brief'},{'cachePoint':{'type':'default'}}],'messages':[
                 {'role':'user','content':[{'text':'How many?'}]},
                 {'role':'assistant','content':[{'toolUse':{'toolUseId':'c','name':'count','input':{'field':'north'}}}]},
                 {'role':'user','content':[{'toolResult':{'toolUseId':'c','content':[{'text':'41 ewes'}]}}]}]}""").header("x-drover-call-id"));

        browser.awaitText(".captured", "audit trail");
        browser.click("Show");
        assertThat(browser.awaitText(".captured", "Hello wörld"))
                .containsSubsequence("Be brief", "How many?", "Tool call: count", "north", "Tool result", "41 ewes");

        browser.click("Compare in the Playground");
        browser.click("Send");
        browser.awaitText(".comparison > :last-child", "Answered by other", "Hello wörld");
    }

    @Test
    void aFailedCallShowsItsErrorAndIsErased() {
        serveTwoModels(Sample.CHAT).always(Script.status(400, "{\"error\":{\"message\":\"No sheep allowed\"}}"));
        openCall(client.chat("m").header("x-drover-call-id"));
        browser.click("Show");
        browser.awaitText(".captured", "Say hello", "The call failed", "No sheep allowed");

        browser.click("Erase");
        browser.click("Erase");
        assertThat(browser.awaitText(".captured", "was erased")).doesNotContain("Say hello");

        browser.reload();
        browser.click("Show");
        browser.awaitText(".captured", "was erased");
        assertThat(browser.takeConsoleMessages()).singleElement().asString().contains("404");
    }

    @Test
    void theKeyFormSwitchesCaptureOn() {
        signIn("keys");
        browser.click("Create a key");
        browser.clickFirst("select[name=capture] option[value=true]");
        browser.type("Name", "captured-by-form", Keys.ENTER);
        String secret = browser.awaitText("dialog pre", "drv-");

        assertThat(client.key(secret).get("/v1/me").json().findValuesAsString("capture"))
                .containsExactly("true");
    }

    private ScriptedProvider serveTwoModels(Sample sample) {
        configure("""
                providers: [{name: p, type: %s, base-url: <p>, api-keys: [provider-secret]}]
                models: [{name: m, deployments: [{provider: p}]}, {name: other, deployments: [{provider: p}]}]
                capture: {enabled: true}
                """.formatted(sample.providerType()));
        return provider("p");
    }

    private void openCall(String id) {
        drover.awaitRecord(id);
        drover.awaitCapture(id);
        signIn("calls/" + id);
    }

    private long readingsOf(String id) {
        return admin.get("/admin/audit").json().findValuesAsString("subject").stream()
                .filter(id::equals)
                .count();
    }

    private static String conversationIn(Sample sample) {
        String body = switch (sample) {
            case CHAT -> """
                {'model':'m','messages':[{'role':'system','content':'Be brief'},
                {'role':'user','content':[{'type':'text','text':'TEXT'},{'type':'image_url','image_url':{'url':'IMAGE'}}]},
                {'role':'assistant','tool_calls':[{'id':'c1','type':'function','function':{'name':'count','arguments':'{\\'field\\':\\'north\\'}'}}]},
                {'role':'tool','tool_call_id':'c1','content':'41 ewes'}]}""";
            case RESPONSES -> """
                {'model':'m','instructions':'Be brief','input':[
                {'role':'user','content':[{'type':'input_text','text':'TEXT'},{'type':'input_image','image_url':'IMAGE'}]},
                {'type':'function_call','call_id':'c1','name':'count','arguments':'{\\'field\\':\\'north\\'}'},
                {'type':'function_call_output','call_id':'c1','output':'41 ewes'}]}""";
            case MESSAGES -> """
                {'model':'m','max_tokens':100,'system':'Be brief','messages':[
                {'role':'user','content':[{'type':'text','text':'TEXT'},{'type':'image','source':{'type':'url','url':'IMAGE'}}]},
                {'role':'assistant','content':[{'type':'tool_use','id':'c1','name':'count','input':{'field':'north'}}]},
                {'role':'user','content':[{'type':'tool_result','tool_use_id':'c1','content':'41 ewes'}]}]}""";
            case GEMINI -> """
                {'systemInstruction':{'parts':[{'text':'Be brief'}]},'contents':[
                {'role':'user','parts':[{'text':'TEXT'},{'fileData':{'mimeType':'image/png','fileUri':'IMAGE'}}]},
                {'role':'model','parts':[{'functionCall':{'name':'count','args':{'field':'north'}}}]},
                {'role':'user','parts':[{'functionResponse':{'name':'count','response':{'found':'41 ewes'}}}]}]}""";
        };
        return body.replace("TEXT", HOSTILE).replace("IMAGE", IMAGE);
    }
}
