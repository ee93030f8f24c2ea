package io.drover.provider.bedrock;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The service and the region for which a request to Bedrock is signed. */
public record SigningScope(String service, String region) {

    /** Matches AWS's own hosts, including those of a VPC endpoint. */
    private static final Pattern HOST =
            Pattern.compile("//(?:[^/]*\\.)?bedrock-(runtime|mantle)(?:-fips)?\\.(" + BedrockModelId.REGION + ")?");

    /** Prefers the region in the URL's host, because a model's ARN is called in its own region. */
    public static SigningScope of(String url, String providerRegion) {
        Matcher host = HOST.matcher(url);
        if (!host.find()) {
            return new SigningScope("bedrock", providerRegion);
        }
        return new SigningScope(
                host.group(1).equals("mantle") ? "bedrock-mantle" : "bedrock",
                host.group(2) == null ? providerRegion : host.group(2));
    }
}
