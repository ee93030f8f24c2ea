package io.drover.dialect.translation;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.drover.common.Dialect;
import io.drover.conversation.Conversation;
import io.drover.conversation.TuningParameter;
import io.drover.dialect.codec.DroppedFields;
import io.drover.dialect.json.Json;
import io.drover.dialect.json.JsonTrees;
import java.util.Map;
import java.util.function.UnaryOperator;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Assume;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import tools.jackson.databind.node.IntNode;
import tools.jackson.databind.node.ObjectNode;

/** Tests with generated conversations that translation preserves content and produces stable bytes. */
class ConversationPropertiesTest {
    @Property(seed = "1", tries = 200)
    void aConversationSurvivesEachCodec(
            @ForAll("conversations") Conversation conversation, @ForAll("dialects") Dialect dialect) {
        Conversation read =
                Translation.readRequest(dialect, written(conversation, dialect).getBytes(UTF_8), new DroppedFields());

        assertThat(TurnNormalizer.normalize(read.turns(), DialectPair.targetProfile(false)))
                .isEqualTo(conversation.turns());
        assertThat(read.tools()).hasToString(conversation.tools().toString());
        assertThat(read.tuningParameters().get(TuningParameter.TEMPERATURE).value())
                .hasToString(conversation
                        .tuningParameters()
                        .get(TuningParameter.TEMPERATURE)
                        .value()
                        .toString());
    }

    @Property(seed = "2", tries = 200)
    void aHistoryHasTheSameBytesWhicheverDialectItCameIn(
            @ForAll("conversations") Conversation conversation, @ForAll("dialectPairs") DialectPair pair) {
        Conversation capped = new Conversation(
                conversation.turns(),
                conversation.tools(),
                null,
                null,
                null,
                Map.of(TuningParameter.MAX_OUTPUT, new TuningParameter.Setting("cap", IntNode.valueOf(100))));

        assertThat(pair.translateRequest(written(capped, pair.from()))).isEqualTo(written(capped, pair.to()));
    }

    /** The tool-call ids are made invalid and repeated, because a translation has to replace such ids. */
    @Property(seed = "3", tries = 200)
    void aLongerHistoryKeepsTheBytesOfTheShorter(
            @ForAll("conversations") Conversation conversation, @ForAll("dialectPairs") DialectPair pair) {
        int turns = conversation.turns().size();
        Assume.that(turns > 2);
        UnaryOperator<String> send =
                body -> pair.translateRequest(body.replaceAll("call_number_\\d+_\\d+", "call.0:a|b"));
        String longer = written(conversation, pair.from());
        String shorter = written(conversation.withTurns(conversation.turns().subList(0, turns - 2)), pair.from());

        ObjectNode before = (ObjectNode) JsonTrees.parseOrMissing(send.apply(shorter));
        ObjectNode after = (ObjectNode) JsonTrees.parseOrMissing(send.apply(longer));
        String history = before.remove(DialectPair.turnsField(pair.to())).toString();

        assertThat(send.apply(longer)).isEqualTo(send.apply(longer));
        assertThat(after.remove(DialectPair.turnsField(pair.to())).toString())
                .startsWith(history.substring(0, history.length() - 1) + ",");
        assertThat(after).hasToString(before.toString());
    }

    @Provide
    Arbitrary<Conversation> conversations() {
        return ConversationArbitraries.conversations();
    }

    @Provide
    Arbitrary<Dialect> dialects() {
        return Arbitraries.of(DialectPair.DIALECTS);
    }

    @Provide
    Arbitrary<DialectPair> dialectPairs() {
        return Arbitraries.of(DialectPair.all());
    }

    private static String written(Conversation conversation, Dialect dialect) {
        return new String(
                Json.toBytes(
                        Protocols.of(dialect).codec().writeRequest(conversation, DialectPair.targetProfile(false))),
                UTF_8);
    }
}
