package io.drover.routing.task;

import static org.assertj.core.api.Assertions.assertThat;

import io.drover.model.TaskType;
import io.drover.routing.task.TaskClassifier.Prediction;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Tests the predictions of the built-in task classifier. */
class TaskClassifierTest {
    private static final TaskClassifier CLASSIFIER = TaskClassifier.builtIn();
    private static final String PASSAGE = "The harbour froze early that year, and the boats stayed in until March. ";

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            CODE        | Write a Python function that merges two dictionaries
            CODE        | 자바로 파일 읽는 코드 짜줘
            CODE        | 用Go写一个HTTP服务器
            MATH        | What is 12% of 850?
            MATH        | 방정식 3x + 4 = 19를 풀어줘
            MATH        | 一个三角形底是8，高是5，面积是多少？
            SUMMARY     | Summarize this: the harbour froze early and the boats stayed in.
            SUMMARY     | 항구가 일찍 얼어 배들이 묶였다. 이 글 요약해줘
            SUMMARY     | 总结一下这段话：港口很早就结冰了，船都没有出海。
            TRANSLATION | How do you say "harbour" in Greek?
            TRANSLATION | 영어로 번역해줘: 항구가 얼었다
            TRANSLATION | 把这句话翻译成英文：港口结冰了
            QA          | Why does the sea freeze later than a lake?
            QA          | 오늘 기분이 별로야
            QA          | 长城是哪个朝代修的？
            """)
    void knowsEachTaskInEachLanguage(TaskType task, String prompt) {
        assertThat(CLASSIFIER.classify(prompt).task()).isEqualTo(task);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            TRANSLATION | translate this stack trace
            TRANSLATION | Translate this stack trace: java.io.IOException at Main.run(Main.java:7)
            TRANSLATION | Translate into French: "Write a Python function to solve 2x = 8."
            TRANSLATION | Don't summarize this, translate it: the harbour froze early.
            SUMMARY     | 번역하지 말고 요약해줘: The harbour froze early and the boats stayed in.
            CODE        | Translate this Python function to Rust: def f(x): return x
            QA          | what does 'class' mean in biology
            """)
    void theInstructionDecidesAndNotThePastedText(TaskType task, String prompt) {
        assertThat(CLASSIFIER.classify(prompt).task()).isEqualTo(task);
    }

    @Test
    void findsTheInstructionAtEitherEndOfAMegabyte() {
        String material = PASSAGE.repeat(15_000);

        assertThat(CLASSIFIER.classify("Summarize this.\n" + material).task()).isEqualTo(TaskType.SUMMARY);
        assertThat(CLASSIFIER
                        .classify(material + "\nTranslate the above into Korean." + "\n".repeat(900))
                        .task())
                .isEqualTo(TaskType.TRANSLATION);
    }

    @Test
    void neverReadsTheMiddle() {
        String end = PASSAGE.repeat(10);

        assertThat(CLASSIFIER.classify(end + "Translate this into French." + end))
                .isEqualTo(CLASSIFIER.classify(end + "Solve 2x = 8." + end));
    }

    @ParameterizedTest
    @ValueSource(strings = {"", " \n\t", "?", "🙂", "\uD83D", "Какая столица у Перу?", "ما هي عاصمة بيرو؟"})
    void textThatShowsNoTaskIsAQuestion(String prompt) {
        assertThat(CLASSIFIER.classify(prompt).task()).isEqualTo(TaskType.QA);
    }

    @Test
    void randomTextGetsAValidPrediction() {
        List<String> pieces = List.of(
                "\"", "'", "```", "\n", " ", ".", ":", "？", "don't", "말고", "translate", "요약", "代码", "7", "a", "\0");
        Random random = new Random(1);
        for (int i = 0; i < 2_000; i++) {
            StringBuilder prompt = new StringBuilder();
            random.ints(random.nextInt(i % 10 == 0 ? 900 : 8), 0, pieces.size())
                    .forEach(piece -> prompt.append(pieces.get(piece)));

            Prediction prediction = CLASSIFIER.classify(prompt.toString());

            assertThat(prediction.task()).isNotEqualTo(TaskType.MULTIMODAL);
            assertThat(prediction.confidence()).isBetween(0.2, 1.0);
        }
    }

    @Test
    void threadsDoNotDisturbEachOther() {
        List<String> prompts = IntStream.range(0, 500)
                .mapToObj(i -> "Summarize: " + PASSAGE.repeat(3).substring(i % 200))
                .toList();

        assertThat(prompts.parallelStream().map(CLASSIFIER::classify).toList())
                .isEqualTo(prompts.stream().map(CLASSIFIER::classify).toList());
    }

    @Test
    void theBuiltInWeightsStayUnderTwoMegabytes() throws IOException {
        try (InputStream in = TaskClassifier.class.getResourceAsStream("built-in.weights")) {
            assertThat(in.readAllBytes().length).isLessThan(2_000_000);
        }
    }
}
