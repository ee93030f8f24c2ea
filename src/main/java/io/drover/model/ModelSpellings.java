package io.drover.model;

import io.drover.provider.bedrock.BedrockModelId;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The ways in which a provider's name for a model may be written in a table, each list with the most exact first.
 *
 * @param atSeller the keys to try in the seller's own table
 * @param makersName the name without the seller's additions, in lower case
 * @param atMaker the keys to try for the model at its maker
 * @param regional whether the name or the provider keeps a call away from its cloud's global endpoint
 */
record ModelSpellings(List<String> atSeller, String makersName, List<String> atMaker, boolean regional) {
    private static final String GLOBAL = "global";
    private static final Pattern BEDROCK_VERSION = Pattern.compile("-(v\\d+(:\\w+)*|\\d+(:\\w+)+)$");
    private static final Pattern GOOGLE_REVISION = Pattern.compile("[-@]00\\d$");

    /** A route at OpenRouter or Hugging Face, such as {@code :nitro}, or the owner and id of an OpenAI fine-tune. */
    private static final Pattern VARIANT = Pattern.compile("(?<!^ft):.*");

    static ModelSpellings of(String name, String region) {
        String plain = VARIANT.matcher(name).replaceFirst("");
        return of(
                List.of(name, plain),
                plain.substring(plain.lastIndexOf('/') + 1),
                !region.isEmpty() && !region.equals(GLOBAL));
    }

    /** @param region the provider's region, under which a {@code prices-file} may have a row */
    static ModelSpellings onBedrock(String modelId, String region) {
        BedrockModelId id = BedrockModelId.parse(modelId);
        String vendor = id.vendor().isEmpty() ? "" : id.vendor() + ".";
        String name = BEDROCK_VERSION.matcher(id.name()).replaceFirst("");
        List<String> ids = Stream.of(id.geography().isEmpty() ? region + "/" : id.geography() + ".", "")
                .flatMap(place -> Stream.of(place + vendor + id.name(), place + vendor + name))
                .toList();
        return of(ids, name, !id.geography().equals(GLOBAL));
    }

    private static ModelSpellings of(List<String> atSeller, String makersName, boolean regional) {
        return new ModelSpellings(
                keysOf(atSeller), makersName.toLowerCase(Locale.ROOT), keysOf(List.of(makersName)), regional);
    }

    private static List<String> keysOf(List<String> names) {
        return names.stream()
                .map(name -> name.toLowerCase(Locale.ROOT))
                .flatMap(name -> Stream.of(
                        name,
                        GOOGLE_REVISION
                                .matcher(ModelCatalog.withoutSnapshot(name))
                                .replaceFirst("")))
                .map(PriceTable::keyOf)
                .distinct()
                .toList();
    }
}
