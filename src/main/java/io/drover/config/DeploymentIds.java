package io.drover.config;

import static java.util.Objects.requireNonNullElse;

import io.drover.common.Digests;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/**
 * Gives each deployment the shortest id that tells it from the others, whatever their order in the file. That is {@code
 * model@provider}, then with the upstream model added, and then with a digest of the entry's other settings.
 */
final class DeploymentIds {
    private final Map<String, Integer> claimants = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    private final Set<String> taken = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);

    DeploymentIds(List<ModelEntry> models) {
        for (ModelEntry model : models) {
            for (DeploymentEntry entry : model.deployments()) {
                candidates(model.name(), entry, entry.provider()).forEach(id -> claimants.merge(id, 1, Integer::sum));
            }
        }
    }

    String ofConfigured(String model, DeploymentEntry entry, String provider) {
        List<String> candidates = candidates(model, entry, provider);
        return take(candidates.stream()
                .filter(id -> claimants.getOrDefault(id, 0) <= 1)
                .findFirst()
                .orElse(candidates.get(candidates.size() - 1)));
    }

    String ofCatalogModel(String model, String provider) {
        return take(plainId(model, provider));
    }

    /** Only entries that are alike in everything are numbered. */
    private String take(String wanted) {
        String id = wanted;
        for (int n = 2; !taken.add(id); n++) {
            id = wanted + "~" + n;
        }
        return id;
    }

    private static List<String> candidates(String model, DeploymentEntry entry, String provider) {
        String plain = plainId(model, provider);
        String withUpstream = plain + "~" + urlSafe(requireNonNullElse(entry.model(), model));
        String settings = Arrays.asList(
                        model,
                        entry.model(),
                        entry.baseModel(),
                        entry.api(),
                        entry.extraBody(),
                        entry.weight(),
                        entry.rpm(),
                        entry.tpm(),
                        entry.maxConcurrent(),
                        entry.canary())
                .toString();
        return List.of(
                plain,
                withUpstream,
                withUpstream + "~" + Digests.sha256Hex(settings).substring(0, 6));
    }

    private static String plainId(String model, String provider) {
        return urlSafe(model) + "@" + provider;
    }

    private static String urlSafe(String name) {
        return name.replaceAll("[^\\w.-]", "_");
    }
}
