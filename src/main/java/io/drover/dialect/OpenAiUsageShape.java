package io.drover.dialect;

import io.drover.conversation.Usage;
import io.drover.conversation.UsageDetails;

/** The two shapes of OpenAI's usage object, which differ in their names, and the ways in which other servers fill them. */
public enum OpenAiUsageShape {
    CHAT("prompt_tokens", "prompt_tokens_details", "completion_tokens", "completion_tokens_details"),
    RESPONSES("input_tokens", "input_tokens_details", "output_tokens", "output_tokens_details");

    private final String input;
    private final String inputDetails;
    private final String output;
    private final String outputDetails;

    OpenAiUsageShape(String input, String inputDetails, String output, String outputDetails) {
        this.input = input;
        this.inputDetails = inputDetails;
        this.output = output;
        this.outputDetails = outputDetails;
    }

    public Usage usageOf(UsageFields usage) {
        long total = usage.count("total_tokens");
        long completion = usage.count(output);
        // Some servers of embeddings give only the total.
        long prompt = usage.count(input) > 0 ? usage.count(input) : Math.max(0, total - completion);
        UsageFields details = usage.section(inputDetails);
        long read = Math.max(
                Math.max(details.count("cached_tokens"), usage.count("cached_tokens")),
                Math.max(usage.count("prompt_cache_hit_tokens"), usage.count("num_cached_tokens")));
        long written = details.count("cache_write_tokens");
        long writtenLong = details.section("cache_write_tokens_details").count("ttl_12h_tokens");
        // Grok on Azure leaves cached tokens out of the prompt's count, which shows when they exceed that count.
        long uncached = read > prompt ? prompt : prompt - read - written;
        // xAI and some others count reasoning tokens only in the total.
        return new Usage(uncached, Math.max(completion, total - prompt), read, written - writtenLong, writtenLong);
    }

    public long reasoningTokensOf(UsageFields usage) {
        return Math.max(usage.section(outputDetails).count("reasoning_tokens"), usage.count("reasoning_tokens"));
    }

    public UsageDetails.MediaTokens mediaTokensOf(UsageFields usage) {
        UsageFields in = usage.section(inputDetails);
        UsageFields out = usage.section(outputDetails);
        return new UsageDetails.MediaTokens(
                in.count("audio_tokens"),
                out.count("audio_tokens"),
                in.count("image_tokens"),
                out.count("image_tokens"));
    }

    /** Returns the searches that OpenRouter, xAI or Perplexity counts in the usage. */
    public static long webSearchesOf(UsageFields usage) {
        UsageFields xai = usage.section("server_side_tool_usage_details");
        return Math.max(
                        usage.section("server_tool_use_details").count("web_search_requests"),
                        usage.section("server_tool_use").count("web_search_requests"))
                + xai.count("web_search_calls")
                + xai.count("x_search_calls")
                + usage.count("num_search_queries");
    }
}
