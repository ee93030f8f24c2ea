package io.drover.model;

import io.drover.provider.Provider;
import io.drover.provider.ProviderType;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.ObjectReader;

/** The operator's {@code prices-file}, which is in the format of LiteLLM's price table. */
public final class PricesFile {
    public static final PricesFile NONE = new PricesFile();

    /** The seller of an entry that names none, whose price holds at every provider. */
    private static final String ANY = "";

    private static final String SAMPLE_ENTRY = "sample_spec";

    /** LiteLLM's names for sellers, where they differ from Drover's. */
    private static final Map<String, String> SELLERS = Map.ofEntries(
            Map.entry("azure_ai", "azure"),
            Map.entry("azure_text", "azure"),
            Map.entry("bedrock_converse", "bedrock"),
            Map.entry("bedrock_mantle", "bedrock"),
            Map.entry("cohere_chat", "cohere"),
            Map.entry("dashscope", "qwen"),
            Map.entry("fireworks_ai", "fireworks"),
            Map.entry("hosted_vllm", "vllm"),
            Map.entry("lm_studio", "lmstudio"),
            Map.entry("nvidia_nim", "nvidia"),
            Map.entry("ollama_chat", "ollama"),
            Map.entry("together_ai", "together"),
            Map.entry("vercel_ai_gateway", "vercel"),
            Map.entry("vertex_ai", "vertex"),
            Map.entry("vertex_ai_beta", "vertex"));

    /** LiteLLM divides some sellers by the kind of model, as in {@code vertex_ai-anthropic_models}. */
    private static final Pattern MODEL_KIND = Pattern.compile("^text-completion-|(?<=_ai)-.*");

    private final Map<String, Map<String, ModelMetadata>> rowsBySeller = new HashMap<>();

    private PricesFile() {}

    /**
     * Reads a table one entry at a time, so that no tree of the whole is built.
     *
     * @throws IllegalArgumentException with a message that is worded to follow the file's name and "which"
     */
    public static PricesFile parse(byte[] content) {
        PricesFile file = new PricesFile();
        ObjectReader entries = ModelCatalog.MAPPER.reader().without(DeserializationFeature.FAIL_ON_TRAILING_TOKENS);
        try (JsonParser parser = entries.createParser(content)) {
            if (parser.nextToken() != JsonToken.START_OBJECT) {
                throw new IllegalArgumentException("is not a JSON object with a member for each model");
            }
            for (String name = parser.nextName(); name != null; name = parser.nextName()) {
                parser.nextToken();
                file.add(name.strip(), entries.readTree(parser));
            }
            if (parser.nextToken() != null) {
                throw new IllegalArgumentException("has more text after its JSON object");
            }
        } catch (JacksonException e) {
            // The exception's message is left out, because a file that was named by mistake may hold a secret.
            throw new IllegalArgumentException(
                    "is not valid JSON"
                            + (e.getLocation() == null
                                    ? ""
                                    : " at its line " + e.getLocation().getLineNr()),
                    e);
        }
        if (file.rowsBySeller.isEmpty()) {
            throw new IllegalArgumentException("has no model with an input_cost_per_token, as LiteLLM's table has");
        }
        return file;
    }

    PriceTable of(String seller) {
        return rowsBySeller.getOrDefault(seller, Map.of())::get;
    }

    /** Returns the tables that hold at a provider, the most particular first. */
    List<PriceTable> tablesFor(Provider provider) {
        String seller = provider.seller();
        Set<String> sellers =
                new LinkedHashSet<>(List.of(seller, provider.type().label()));
        // LiteLLM knows more sellers than Drover does, and files any other compatible server under openai.
        if (seller.equals(ProviderType.OPENAI_COMPATIBLE.label())) {
            sellers.addAll(List.of(sellerNamed(provider.name()), ProviderType.OPENAI.label()));
        } else if (provider.type() == ProviderType.AZURE_OPENAI) {
            sellers.add(ProviderType.OPENAI.label());
        }
        sellers.add(ANY);
        return sellers.stream().map(this::of).toList();
    }

    private void add(String name, JsonNode entry) {
        ModelMetadata row = name.equals(SAMPLE_ENTRY) ? null : new PricesFileEntry(name, entry).toMetadata();
        if (row == null) {
            return;
        }
        String seller = sellerNamed(entry.path("litellm_provider").asString(ANY));
        // LiteLLM writes zero for OpenRouter's routers, which cost what the model that they choose does.
        if (row.isFree() && seller.equals(ProviderType.OPENROUTER.label()) && !name.matches(".*[:/]free")) {
            return;
        }
        int slash = name.indexOf('/');
        String prefix = slash > 0 ? sellerNamed(name.substring(0, slash)) : null;
        // A name may have a slash of its own, as openai/gpt-oss-120b has at Groq.
        if (prefix != null && (prefix.equals(seller) || seller.equals(ANY))) {
            rowsOf(prefix).put(PriceTable.keyOf(name.substring(slash + 1)), row);
        }
        rowsOf(seller).putIfAbsent(PriceTable.keyOf(name), row);
    }

    private Map<String, ModelMetadata> rowsOf(String seller) {
        return rowsBySeller.computeIfAbsent(seller, any -> new HashMap<>());
    }

    private static String sellerNamed(String name) {
        String stem = MODEL_KIND.matcher(name.strip().toLowerCase(Locale.ROOT)).replaceAll("");
        return SELLERS.getOrDefault(stem, stem);
    }
}
