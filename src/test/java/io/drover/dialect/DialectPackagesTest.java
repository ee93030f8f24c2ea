package io.drover.dialect;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import io.drover.common.Dialect;
import io.drover.dialect.translation.Protocols;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Tests that the packages under {@code dialect} form layers, with the shared code below the dialects. */
class DialectPackagesTest {
    private static final JavaClasses CLASSES = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .importPackages("io.drover.dialect");

    @Test
    void thePackagesAreFreeOfCycles() {
        // The pattern starts above "dialect", so that the root package is a slice too.
        slices().matching("io.drover.(**)").should().beFreeOfCycles().check(CLASSES);
    }

    @Test
    void onlyProtocolsUsesADialectsPackageFromOutsideTheDialects() {
        String[] dialectPackages = Stream.of(Dialect.values())
                .map(dialect -> Protocols.of(dialect).getClass().getPackageName())
                .toArray(String[]::new);

        noClasses()
                .that()
                .resideOutsideOfPackages(dialectPackages)
                .and()
                .doNotBelongToAnyOf(Protocols.class)
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(dialectPackages)
                .check(CLASSES);
    }
}
