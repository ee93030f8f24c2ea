package io.drover.ledger.stored;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Checks what the reader of stored records ignores, and what it treats as damage. */
class StoredRecordCodecTest {
    private static final String ATTEMPTS = """
        [["m","p","k","ok",3,4,[[11,12,13,14,15],0.25,false,true,[1,2,0.3,4,5]]]]""";
    private static final String CALL = """
        ["call_1",9,["key_1","web","crew","curl","s","r","t"],["chat",true,"m","p","code","miss",false],200,"ok",70,60,""" + ATTEMPTS + "]";

    @Test
    void elementsThatALaterReleaseAddsToAnAttemptAreIgnored() {
        String current = """
            [["m","p","k","ok",3,4,[[11,12,13,14,15],0.25,false,true,[1,2,0.3,4,5],[["fee",1,null,null,"",""]]],[200,"r","stop",""]]]""";
        String extended = """
            [["m","p","k","ok",3,4,[[11,12,13,14,15,16],0.25,false,true,[1,2,0.3,4,5,null],[["fee",1,null,null,"","",2]],[]],\
            [200,"r","stop","",3],{"new":1},"x"]]""";

        assertThat(StoredRecordCodec.encodeAttempts(StoredRecordCodec.decodeAttempts(extended)))
                .isEqualTo(current);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        ,"t"]            | ]
        ,15]             | ]
        ,4,5]            | ,4]
        "web"            | null
        [11,12,13,14,15] | null
        [["m"            | [null,["m"
        """)
    void aCallThatLacksARequiredElementIsDamaged(String intact, String damaged) {
        assertThat(StoredRecordCodec.decodeCall(CALL)).isPresent();

        assertThat(StoredRecordCodec.decodeCall(CALL.replace(intact, damaged))).isEmpty();
    }
}
