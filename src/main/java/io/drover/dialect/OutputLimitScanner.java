package io.drover.dialect;

import io.drover.common.Dialect;
import io.drover.common.FailureKind;
import java.util.HashSet;
import java.util.Locale;
import java.util.Set;

/** Reads the {@link OutputLimit} of a request. Whatever leaves a cap in doubt counts as no cap. */
final class OutputLimitScanner {

    private final JsonCursor json;
    private final Dialect dialect;
    private final Set<String> seen = new HashSet<>();
    private long cap;
    private boolean hasCommonCap;
    private boolean inDoubt;
    private long choices = 1;

    OutputLimitScanner(JsonCursor json, Dialect dialect) {
        this.json = json;
        this.dialect = dialect;
    }

    /** Reads one member of the request if it bounds the output in this dialect, and says whether it does. */
    boolean member(String name) {
        return switch (dialect) {
            case CHAT -> chatMember(name);
            case RESPONSES -> name.equals("max_output_tokens") && cap(name);
            case MESSAGES -> name.equals("max_tokens") && cap(name);
            case GEMINI -> (name.equals("generationConfig") || name.equals("generation_config")) && geminiConfig();
        };
    }

    OutputLimit limit() {
        return new OutputLimit(inDoubt ? 0 : cap, !hasCommonCap, (int) choices);
    }

    /** Servers written in Go match names in any letter case, so such a name may raise a bound, but never sets one. */
    private boolean chatMember(String name) {
        String folded = name.toLowerCase(Locale.ROOT);
        return switch (folded) {
            case "max_tokens", "max_completion_tokens" -> {
                inDoubt |= !name.equals(folded);
                yield cap(folded);
            }
            // At llama.cpp, Ollama and Hugging Face's server, these replace the cap.
            case "n_predict", "num_predict", "max_new_tokens" -> {
                inDoubt |= !json.isNull();
                yield true;
            }
            case "n", "best_of" -> choices(folded);
            default -> false;
        };
    }

    private boolean geminiConfig() {
        once("generationConfig");
        json.members(name -> {
            switch (name) {
                case "maxOutputTokens", "max_output_tokens" -> cap("maxOutputTokens");
                case "candidateCount", "candidate_count" -> choices("candidateCount");
                default -> {}
            }
        });
        return true;
    }

    private boolean cap(String name) {
        once(name);
        if (!json.isNull()) {
            // Zero and -1 mean "no cap" to some servers.
            inDoubt |= json.count() == 0;
            cap = Math.max(cap, json.count());
            hasCommonCap |= !name.equals("max_completion_tokens");
        }
        return true;
    }

    /** Several servers take a number that is written as a string. */
    private boolean choices(String name) {
        once(name);
        choices = Math.max(choices, json.isText() ? numberIn(json.text()) : json.count());
        return true;
    }

    /** Zero for a text that is no number, which the provider will refuse. */
    private static int numberIn(String text) {
        try {
            return (int) Double.parseDouble(text.replace("_", ""));
        } catch (NumberFormatException e) {
            return 0;
        }
    }

    /** Which of two values a provider would take cannot be known. */
    private void once(String name) {
        if (!seen.add(name)) {
            throw FailureKind.BAD_REQUEST.because("\"" + name + "\" must be given once.");
        }
    }
}
