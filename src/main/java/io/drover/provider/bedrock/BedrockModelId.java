package io.drover.provider.bedrock;

import static java.util.Objects.requireNonNullElse;

import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/**
 * The parts of a model's id on Bedrock, which is {@code vendor.name}, an inference profile with a geography before that,
 * or an ARN. The ARN of an application profile or of a provisioned model hides the vendor and the name.
 *
 * @param region the region of an ARN; empty for any other id
 * @param geography the prefix of an inference profile, such as {@code us} or {@code global}; empty if there is none
 * @param vendor empty if the id hides it
 * @param name the rest of the id, with any suffix such as {@code -v1:0}
 */
public record BedrockModelId(String region, String geography, String vendor, String name) {

    /** A caller can name an ARN, and its region goes into a host name, where {@code s3} would name anyone's bucket. */
    static final String REGION = "[a-z]+(?:-[a-z]+)+-\\d+";

    private static final Pattern FORM = Pattern.compile("(?s)(?:arn:[^:]*:[^:]*:(" + REGION + ")?:[^:]*:[^/]*/)?"
            + "(?:(global|apac|us-gov|[a-z]{2})\\.)?(?:([a-z][a-z\\d]*)\\.)?(.*)");

    public static BedrockModelId parse(String id) {
        MatchResult parts = FORM.matcher(id).results().findFirst().orElseThrow();
        return new BedrockModelId(group(parts, 1), group(parts, 2), group(parts, 3), group(parts, 4));
    }

    public boolean isClaude() {
        return vendor.equals("anthropic");
    }

    /** Returns whether this is one of OpenAI's models, other than the open-weight ones. */
    public boolean isClosedGpt() {
        return vendor.equals("openai") && !name.startsWith("gpt-oss");
    }

    private static String group(MatchResult parts, int number) {
        return requireNonNullElse(parts.group(number), "");
    }
}
