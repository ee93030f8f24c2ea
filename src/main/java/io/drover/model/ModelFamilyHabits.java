package io.drover.model;

import io.drover.common.ChatHabit;
import io.drover.common.ChatHabits;
import java.util.List;
import java.util.regex.Pattern;

/** The habits that a family of models has on any server, because they come from its chat template or from its maker. */
final class ModelFamilyHabits {
    private record Family(Pattern names, ChatHabits habits) {
        Family(String names, ChatHabit... habits) {
            this(Pattern.compile(names, Pattern.CASE_INSENSITIVE), ChatHabits.of(habits));
        }
    }

    private static final List<Family> FAMILIES = List.of(
            new Family(
                    "(mis|mix|codes|devs|magis|minis|pix|vox)tral",
                    ChatHabit.SHORT_CALL_IDS,
                    ChatHabit.NO_USER_AFTER_TOOL),
            // Routers name their models vendor/model, and pass cache marks on to Anthropic.
            new Family("anthropic/claude", ChatHabit.CACHE_MARKS),
            new Family("^(openai/)?(gpt-|o)\\d", ChatHabit.OPENAI_FIELDS));

    private ModelFamilyHabits() {}

    static ChatHabits addTo(ChatHabits ofServer, String model) {
        return FAMILIES.stream()
                .filter(family -> family.names().matcher(model).find())
                .map(Family::habits)
                .reduce(ofServer, ChatHabits::and);
    }
}
