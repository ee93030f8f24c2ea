package io.drover.gateway.route;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.drover.dialect.Endpoint;
import io.drover.gateway.call.CallRequest;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.springframework.core.Ordered;
import org.springframework.core.annotation.Order;
import org.springframework.http.server.RequestPath;
import org.springframework.stereotype.Component;
import org.springframework.util.StringUtils;
import org.springframework.web.server.ServerWebExchange;
import org.springframework.web.server.WebFilter;
import org.springframework.web.server.WebFilterChain;
import reactor.core.publisher.Mono;

/**
 * Rewrites the paths of Azure's clients to OpenAI's own before any route is matched, so that each route is defined once.
 * Other paths under {@code /openai} are left to the user's own Gateway routes.
 */
@Component
@Order(Ordered.HIGHEST_PRECEDENCE)
final class AzurePathFilter implements WebFilter {

    private static final String DEPLOYMENT_ATTRIBUTE = AzurePathFilter.class.getName() + ".deployment";

    /** Azure shows its endpoints with a trailing slash, which some clients keep. A model's name may hold slashes too. */
    private static final Pattern AZURE_PATH =
            Pattern.compile("/+(?:v1/+)?openai/(?:v1/+)?(?:deployments/(?<deployment>.+)/)?"
                    + "(?<route>(?:chat/completions|(?<!chat/)completions|embeddings|images|audio|moderations|responses"
                    + "|realtime|files|batches|conversations|models)(?:/.*)?)");

    @Override
    public Mono<Void> filter(ServerWebExchange exchange, WebFilterChain chain) {
        RequestPath path = exchange.getRequest().getPath();
        String ownPath = path.pathWithinApplication().value();
        if (!ownPath.contains("/openai/")) {
            return chain.filter(exchange);
        }
        Matcher azure = AZURE_PATH.matcher(ownPath);
        if (!azure.matches()) {
            return chain.filter(exchange);
        }
        if (azure.group("deployment") != null) {
            exchange.getAttributes().put(DEPLOYMENT_ATTRIBUTE, StringUtils.uriDecode(azure.group("deployment"), UTF_8));
        }
        String openAiPath = path.contextPath().value() + "/v1/" + azure.group("route");
        return chain.filter(
                exchange.mutate().request(request -> request.path(openAiPath)).build());
    }

    /** Describes the call of a request. A model that an Azure path has named wins over the model in the body. */
    static CallRequest callRequestOf(Endpoint matched, ServerWebExchange exchange) {
        String deployment = exchange.getAttribute(DEPLOYMENT_ATTRIBUTE);
        Endpoint endpoint = deployment == null
                ? matched
                : new Endpoint(matched.dialect(), matched.operation(), deployment, matched.stream());
        return CallRequest.external(endpoint, exchange);
    }
}
