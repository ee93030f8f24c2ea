package io.drover.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.drover.common.DroverVersion;
import io.drover.routing.task.TrainCommand;
import java.io.OutputStream;
import java.io.PrintWriter;
import java.util.List;
import java.util.stream.Stream;
import org.springframework.core.env.ConfigurableEnvironment;
import org.springframework.core.env.SimpleCommandLinePropertySource;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.RunLast;
import picocli.CommandLine.ScopeType;
import picocli.CommandLine.Spec;
import picocli.CommandLine.UnmatchedArgumentException;

/** The root of the command line. It gets whatever {@link GatewayFlags} does not take for a start of the gateway. */
@Command(
        name = "drover",
        customSynopsis = {
            "java -jar drover.jar [--config=<file> | --demo] [--<setting>=<value>...]",
            "       java -jar drover.jar <command> [--help]"
        },
        description = "%nDrover is a self-hosted LLM gateway. Without a command, it serves.%n",
        footer = {
            "%nAny setting can be a flag, as in --server.port=9000 or --drover.data-dir=data.",
            "The exit status is 0 for success, 1 for a failure, and 2 for wrong arguments."
        },
        commandListHeading = "%nCommands:%n",
        subcommands = {
            CheckCommand.class,
            SchemaCommand.class,
            ImportLiteLlmCommand.class,
            TrainCommand.class,
            MoveToPostgresCommand.class,
        })
@SuppressWarnings("NullAway.Init")
public final class DroverCommand implements Runnable {
    @Spec
    CommandSpec spec;

    @Mixin
    ConfigOptions options;

    @Option(names = "--demo", description = "Serves simulated providers, with no key and no file.")
    boolean demo;

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            scope = ScopeType.INHERIT,
            description = "Shows this help.")
    boolean help;

    @Option(
            names = {"-V", "--version"},
            versionHelp = true,
            description = "Shows the version.")
    boolean version;

    private final ConfigurableEnvironment environment;

    private DroverCommand(ConfigurableEnvironment environment) {
        this.environment = environment;
    }

    /** Runs a command, and returns its exit status. */
    public static int execute(ConfigurableEnvironment environment, OutputStream out, OutputStream err, String... args) {
        DroverCommand root = new DroverCommand(environment);
        CommandLine commandLine = new CommandLine(root)
                .setExecutionStrategy(root::dispatch)
                .setExpandAtFiles(false)
                .setOut(new PrintWriter(out, true, UTF_8))
                .setErr(new PrintWriter(err, true, UTF_8))
                .setParameterExceptionHandler((error, all) -> reportWrongArguments(error));
        commandLine.getCommandSpec().version("Drover " + DroverVersion.get());
        int status = commandLine.execute(GatewayFlags.normalize(args));
        commandLine.getOut().flush();
        commandLine.getErr().flush();
        return status;
    }

    /** Checks the arguments before a command's name, which picocli lets pass, and then runs the command. */
    private int dispatch(ParseResult parsed) {
        options.flags(spec);
        if (demo && parsed.hasSubcommand()) {
            throw new ParameterException(spec.commandLine(), "--demo takes no command.");
        }
        return new RunLast().execute(parsed);
    }

    /** Only wrong arguments lead here, since the right ones would have started the gateway. */
    @Override
    public void run() {
        throw new ParameterException(spec.commandLine(), "These arguments name no command.");
    }

    /** Returns the environment, with a command's flags before its variables. */
    ConfigurableEnvironment environmentWith(List<String> flags) {
        String[] all =
                Stream.concat(options.flags(spec).stream(), flags.stream()).toArray(String[]::new);
        environment.getPropertySources().addFirst(new SimpleCommandLinePropertySource(all));
        return environment;
    }

    private static int reportWrongArguments(ParameterException error) {
        CommandLine command = error.getCommandLine();
        command.getErr().println(error.getMessage());
        UnmatchedArgumentException.printSuggestions(error, command.getErr());
        command.getErr()
                .printf(
                        "For help: java -jar drover.jar %s--help%n",
                        command.getParent() == null ? "" : command.getCommandName() + " ");
        return ExitCode.USAGE;
    }
}
