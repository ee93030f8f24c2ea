package io.drover.routing.task;

/**
 * A sentence or line of a {@link NormalizedPromptExcerpt}.
 *
 * @param cues the {@link CuePhraseKind#bit}s of the clause's phrases, except those that are quoted or negated
 * @param openingCues the cues of the phrase with which the clause starts
 */
record PromptClause(int start, int end, long cues, long openingCues, char lastChar) {
    private static final long NAMES_A_TASK = CuePhraseKind.setOf(CuePhraseKind.TRANSLATE, CuePhraseKind.SUMMARISE);
    private static final long SUGGESTS_A_TASK =
            CuePhraseKind.setOf(CuePhraseKind.GIST, CuePhraseKind.EDIT, CuePhraseKind.LANGUAGE);
    private static final long HINTS_AT_A_TASK = CuePhraseKind.setOf(
            CuePhraseKind.CONVERT,
            CuePhraseKind.BRIEF,
            CuePhraseKind.CALCULATE,
            CuePhraseKind.PROGRAMMING,
            CuePhraseKind.ANALYSE,
            CuePhraseKind.PROSE,
            CuePhraseKind.REPAIR);

    /** Returns whether the clause is a command, a request or a question. */
    boolean isRequestOrQuestion() {
        return isCommand() || lastChar == '?' || lastChar == '？' || CuePhraseKind.QUESTION.isIn(openingCues);
    }

    /** Returns whether the clause clearly asks for something to be done with other text. */
    boolean isInstructionAboutText() {
        return (cues & (NAMES_A_TASK | SUGGESTS_A_TASK)) != 0
                || (isRequestOrQuestion() && (CuePhraseKind.POINTER.isIn(cues) || endsWithColon()));
    }

    /** Scores how much the clause resembles an instruction. The score only ranks the clauses of one prompt. */
    int instructionScore() {
        // A bare "please" closes a prompt without saying what it is for.
        if (cues == CuePhraseKind.REQUEST.bit() && end - start < 8) {
            return 0;
        }
        return (isCommand() ? 3 : isRequestOrQuestion() ? 2 : 0)
                + (CuePhraseKind.POINTER.isIn(cues) ? 2 : 0)
                + ((cues & NAMES_A_TASK) != 0 ? 4 : (cues & SUGGESTS_A_TASK) != 0 ? 3 : 0)
                + ((cues & HINTS_AT_A_TASK) != 0 && (cues & NAMES_A_TASK) == 0 ? 1 : 0)
                + (endsWithColon() ? 1 : 0)
                - (CuePhraseKind.SYNTAX.isIn(cues) ? 1 : 0)
                - (CuePhraseKind.MANNER.isIn(cues) && !CuePhraseKind.POINTER.isIn(cues) ? 4 : 0);
    }

    private boolean endsWithColon() {
        return lastChar == ':' || lastChar == '：';
    }

    private boolean isCommand() {
        return CuePhraseKind.REQUEST.isIn(cues) || CuePhraseKind.ORDER.isIn(openingCues);
    }
}
