package io.drover.ledger.stored;

import com.fasterxml.jackson.annotation.JsonFormat;
import io.drover.ledger.SkippedTarget;
import java.util.ArrayList;
import java.util.List;
import tools.jackson.core.JsonGenerator;

/** Version 1 of the stored form of a {@link SkippedTarget}. The order of the components is the format. */
@JsonFormat(shape = JsonFormat.Shape.ARRAY)
record StoredSkippedTargetV1(String model, String provider, String providerKey, String reason, String message) {

    static List<StoredSkippedTargetV1> fromAll(List<SkippedTarget> targets) {
        List<StoredSkippedTargetV1> stored = new ArrayList<>(targets.size());
        for (SkippedTarget target : targets) {
            stored.add(new StoredSkippedTargetV1(
                    target.model(), target.provider(), target.providerKey(), target.reason(), target.message()));
        }
        return stored;
    }

    static void writeAll(List<StoredSkippedTargetV1> targets, JsonGenerator json) {
        json.writeStartArray();
        for (StoredSkippedTargetV1 target : targets) {
            json.writeStartArray()
                    .writeString(target.model)
                    .writeString(target.provider)
                    .writeString(target.providerKey)
                    .writeString(target.reason)
                    .writeString(target.message)
                    .writeEndArray();
        }
        json.writeEndArray();
    }

    static List<SkippedTarget> allToDomain(List<StoredSkippedTargetV1> stored) {
        return stored.stream()
                .map(target -> new SkippedTarget(
                        target.model, target.provider, target.providerKey, target.reason, target.message))
                .toList();
    }
}
