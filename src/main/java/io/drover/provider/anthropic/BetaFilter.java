package io.drover.provider.anthropic;

import io.drover.provider.spi.OutgoingRequest;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.springframework.util.StringUtils;

/**
 * Selects the betas that a cloud is sent. One beta that a cloud does not know fails the whole call, and Claude Code sends
 * new ones with each release, so only those on a list pass.
 */
public final class BetaFilter {

    public static final String HEADER = "anthropic-beta";

    /** The member that holds the betas where a route takes them in the body. */
    public static final String FIELD = "anthropic_beta";

    private static final Pattern DATE = Pattern.compile("-\\d{4}-?\\d\\d-?\\d\\d$");

    /** The betas, without their dates, that Bedrock and Vertex both take. */
    private static final Set<String> COMMON = Set.of(
            "interleaved-thinking",
            "per-turn-control",
            "thinking-token-count",
            "thinking-binding-controls",
            "effort",
            "tool-search-tool",
            "context-management",
            "context-1m",
            "compact",
            "computer-use");

    private static final Map<String, String> RENAMED =
            Map.of("advanced-tool-use-2025-11-20", "tool-search-tool-2025-10-19");

    private final Set<String> alsoKnown;

    /** @param alsoKnown the betas, without their dates, that this route takes beside the common ones */
    public BetaFilter(String... alsoKnown) {
        this.alsoKnown = Set.of(alsoKnown);
    }

    /** Returns Anthropic's own name for a beta that a caller wrote for a cloud. */
    public static String nameAtAnthropic(String beta) {
        return RENAMED.keySet().stream()
                .filter(name -> beta.equals(RENAMED.get(name)))
                .findFirst()
                .orElse(beta);
    }

    /** Takes all betas out of the request, reports those that the cloud would refuse, and returns the others. */
    public List<String> take(OutgoingRequest request) {
        List<String> betas = new ArrayList<>(
                List.of(StringUtils.tokenizeToStringArray(request.headers().remove(HEADER), ",")));
        request.body().get(FIELD).forEach(beta -> betas.add(beta.asString("")));
        request.body().remove(FIELD);
        Set<String> passing = new LinkedHashSet<>();
        for (String given : betas) {
            String beta = RENAMED.getOrDefault(given, given);
            String name = DATE.matcher(beta).replaceFirst("");
            if (COMMON.contains(name)
                    || alsoKnown.contains(name)
                    || request.allowedBetas().stream()
                            .anyMatch(allowed -> allowed.equals("*")
                                    || allowed.equalsIgnoreCase(name)
                                    || allowed.equalsIgnoreCase(beta))) {
                passing.add(beta);
            } else {
                request.dropped().add(HEADER + "." + given);
            }
        }
        return List.copyOf(passing);
    }

    /** Leaves only the betas that the cloud takes in the request's header. */
    public void filterHeader(OutgoingRequest request) {
        List<String> betas = take(request);
        if (!betas.isEmpty()) {
            request.headers().put(HEADER, String.join(",", betas));
        }
    }
}
