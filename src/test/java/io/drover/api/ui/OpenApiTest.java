package io.drover.api.ui;

import static org.assertj.core.api.Assertions.assertThat;

import io.drover.api.KeyView;
import io.drover.api.Page;
import io.drover.api.admin.AdminController;
import io.drover.config.ConfigFileEnvironmentPostProcessor;
import io.drover.testing.GatewayTest;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.springframework.context.annotation.ClassPathScanningCandidateComponentProvider;
import org.springframework.core.ResolvableType;
import org.springframework.core.annotation.AnnotatedElementUtils;
import org.springframework.core.type.filter.AnnotationTypeFilter;
import org.springframework.http.ResponseEntity;
import org.springframework.mock.env.MockEnvironment;
import org.springframework.util.ClassUtils;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;
import reactor.core.publisher.Mono;
import tools.jackson.databind.JsonNode;

/**
 * Checks {@code openapi.yaml} against the controllers: their routes, keys, statuses, parameters and
 * replies.
 */
class OpenApiTest extends GatewayTest {
    private record CallContent(JsonNode request, JsonNode reply, JsonNode error) {}

    private static final Set<String> NOT_DESCRIBED = Set.of("ModelsController", "AssetsController");

    /** These routes take and give what OpenAI's do, so the document has no schemas of its own for them. */
    private static final Pattern OPENAI_ROUTE =
            Pattern.compile("\\w+ /v1/(responses|conversations|files|batches|messages/batches).*");

    /**
     * The reply types of the handlers whose signatures do not show them, because they may answer in
     * CSV or write the reply themselves.
     */
    private static final Map<String, ResolvableType> JSON_REPLIES = Map.of(
            "get /admin/keys",
            ResolvableType.forClassWithGenerics(Page.class, KeyView.class),
            "get /admin/usage",
            ResolvableType.forClassWithGenerics(
                    classNamed("io.drover.api.admin.UsageController$Report"),
                    classNamed("io.drover.api.admin.UsagePairRow")),
            "get /admin/calls/{id}/content",
            ResolvableType.forClass(CallContent.class),
            "get /admin/calls",
            ResolvableType.forClassWithGenerics(Page.class, classNamed("io.drover.api.admin.CallView")));

    private static final Map<String, Method> HANDLERS = handlers();

    private final JsonNode document = drover.anonymous().get("/openapi.json").json();

    @Test
    void itHasEveryRouteAndNoOther() {
        List<String> described = new ArrayList<>();
        document.get("paths")
                .forEachEntry((path, item) -> item.propertyNames().stream()
                        .filter(name -> !name.equals("parameters"))
                        .forEach(method -> described.add(method + " " + path)));

        assertThat(described).containsExactlyInAnyOrderElementsOf(HANDLERS.keySet());
    }

    @Test
    void theSchemaOfTheConfigurationIsServedBesideIt() {
        JsonNode schema = drover.anonymous().get("/drover.schema.json").json();

        assertThat(schema.at("/definitions/DeploymentEntry/properties/rpm/anyOf")
                        .toString())
                .contains("integer", "placeholder");
    }

    @Test
    void everyReferenceLeadsSomewhere() {
        assertThat(document.findValuesAsString("$ref"))
                .isNotEmpty()
                .allSatisfy(reference -> assertThat(
                                document.at(reference.substring(1)).isObject())
                        .as(reference)
                        .isTrue());
    }

    @Test
    void theAdminKeyIsAskedForWhereItIsNeeded() {
        HANDLERS.forEach((route, handler) -> {
            JsonNode security =
                    operation(route).has("security") ? operation(route).get("security") : document.get("security");
            assertThat(security.get(0).has("adminKey"))
                    .as(route)
                    .isEqualTo(handler.getDeclaringClass().isAnnotationPresent(AdminController.class));
        });
    }

    @Test
    void eachReplyHasTheStatusAndTheShapeOfItsRecord() {
        HANDLERS.forEach((route, handler) -> {
            ResponseStatus status = handler.getAnnotation(ResponseStatus.class);
            JsonNode response = operation(route)
                    .get("responses")
                    .path(
                            status == null
                                    ? "200"
                                    : Integer.toString(status.value().value()));
            ResolvableType reply = JSON_REPLIES.getOrDefault(route, ResolvableType.forMethodReturnType(handler));
            while (reply.toClass() == Mono.class || reply.toClass() == ResponseEntity.class) {
                reply = reply.getGeneric();
            }

            assertThat(response.isObject()).as("the status of %s", route).isTrue();
            boolean isOnlyCsv =
                    reply.toClass() == String.class && response.path("content").has("text/csv");
            if (!isOnlyCsv
                    && reply.toClass() != Void.class
                    && !OPENAI_ROUTE.matcher(route).matches()) {
                Map<String, String> made = JsonShapes.of(reply);
                Map<String, String> described =
                        JsonShapes.of(response.at("/content/application~1json/schema"), document);
                made.forEach((path, type) -> {
                    if (type.equals(JsonShapes.ANY)) {
                        described
                                .keySet()
                                .removeIf(inner -> inner.startsWith(path + "[") || inner.startsWith(path + "."));
                        described.replace(path, JsonShapes.ANY);
                    }
                });
                assertThat(described).as(route).containsExactlyInAnyOrderEntriesOf(made);
            }
        });
    }

    /**
     * The test reads a route's parameters from its error message, which lists them when it refuses
     * an unknown one.
     */
    @Test
    void queryParametersAreThoseThatEachRouteTakes() {
        for (String route : HANDLERS.keySet()) {
            if (route.startsWith("get ")
                    && !route.startsWith("get /auth/")
                    && !OPENAI_ROUTE.matcher(route).matches()) {
                List<String> described = operation(route)
                        .path("parameters")
                        .valueStream()
                        .map(each -> each.get("name").asString())
                        .toList();
                String refusal = admin.get(route.substring(4).replaceAll("\\{\\w+}", "x") + "?unknown=1")
                        .error();

                assertThat(described)
                        .as(route)
                        .containsExactlyInAnyOrderElementsOf(listAfter("This route takes ", refusal));
            }
        }
    }

    @Test
    void groupingsAndAKeysFieldsAreThoseThatAreTaken() {
        assertThat(operation("get /admin/usage")
                        .at("/parameters/0/schema/items/enum")
                        .valueStream()
                        .map(JsonNode::asString))
                .containsExactlyInAnyOrderElementsOf(listAfter(
                        "one of ", admin.get("/admin/usage?group_by=x").error()));
        assertThat(Stream.of(
                                document.at("/components/schemas/KeyTerms"),
                                operation("post /admin/keys").at("/requestBody/content/application~1json/schema"))
                        .flatMap(schema -> schema.get("properties").propertyNames().stream()))
                .containsExactlyInAnyOrderElementsOf(listAfter(
                        "here are ", admin.post("/admin/keys", "{\"x\":1}").error()));
    }

    private JsonNode operation(String route) {
        String[] methodAndPath = route.split(" ", 2);
        return document.get("paths").required(methodAndPath[1]).required(methodAndPath[0]);
    }

    private static List<String> listAfter(String lead, String sentence) {
        int at = sentence.indexOf(lead);
        return at < 0
                ? List.of()
                : List.of(sentence.substring(at + lead.length(), sentence.length() - 1)
                        .split(", ", -1));
    }

    /**
     * Returns the handlers by method and path. Only a mapping's first path counts; the others exist
     * to tolerate a wrong base URL.
     */
    private static Map<String, Method> handlers() {
        MockEnvironment demo = new MockEnvironment();
        demo.setActiveProfiles(ConfigFileEnvironmentPostProcessor.DEMO_PROFILE);
        var scanner = new ClassPathScanningCandidateComponentProvider(false, demo);
        scanner.addIncludeFilter(new AnnotationTypeFilter(RestController.class));
        Map<String, Method> handlers = new TreeMap<>();
        for (var found : scanner.findCandidateComponents("io.drover")) {
            Class<?> controller = classNamed(found.getBeanClassName());
            String base = firstPath(AnnotatedElementUtils.findMergedAnnotation(controller, RequestMapping.class));
            for (Method handler : controller.getDeclaredMethods()) {
                RequestMapping mapping = AnnotatedElementUtils.findMergedAnnotation(handler, RequestMapping.class);
                if (mapping != null && !NOT_DESCRIBED.contains(controller.getSimpleName())) {
                    handlers.put(
                            mapping.method()[0].name().toLowerCase(Locale.ROOT) + " " + base + firstPath(mapping),
                            handler);
                }
            }
        }
        return handlers;
    }

    private static String firstPath(RequestMapping mapping) {
        return mapping == null || mapping.path().length == 0 ? "" : mapping.path()[0].replaceAll(":[^}]*", "");
    }

    private static Class<?> classNamed(String name) {
        return ClassUtils.resolveClassName(name, null);
    }
}
