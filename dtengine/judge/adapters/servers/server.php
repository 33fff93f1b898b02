<?php
// Loads a PHP solution and calls it. `remote_function.py` describes the protocol.
declare(strict_types=1);

namespace Dtengine;

use ReflectionClass, ReflectionFunction, ReflectionMethod, ReflectionNamedType, ReflectionType;

const MOST_DEPTH = 12; // objects may refer to each other

class OutOfTime extends \Error {} // not an Exception, because the solution might catch that
class Unfit extends \Error {} // the value cannot be given as the type that the function declares

function name_key(mixed $name): string
{
    $plain = preg_replace('/&(\w)(acute|grave|circ|tilde|cedil|uml);|&\w+;/', '$1', htmlentities((string) $name, ENT_NOQUOTES));
    return strtolower(preg_replace('/[^\p{L}\p{N}]/u', '', $plain));
}

function reply(bool $isAnswer, mixed $content): void
{
    $flags = JSON_INVALID_UTF8_SUBSTITUTE | JSON_PRESERVE_ZERO_FRACTION;
    fwrite(STDOUT, "\x1e" . json_encode([$isAnswer, $content], $flags) . "\n");
}

function reply_failure(\Throwable $error): void
{
    $frames = [['file' => $error->getFile(), 'line' => $error->getLine()], ...$error->getTrace()];
    $isOwn = fn($frame) => ($frame['file'] ?? __FILE__) !== __FILE__ && !str_contains($frame['file'], '/vendor/');
    $own = current(array_filter($frames, $isOwn)) ?: ['file' => '', 'line' => null];
    $text = preg_replace('/, called in .* on line \d+/', '', $error->getMessage());
    reply(false, [(new ReflectionClass($error))->getShortName(), $text, $own['file'], $own['line']]);
}

function bound(array $wanted, array $given): array
{
    $values = [];
    foreach ($wanted as $at => $each) {
        if ($each->isVariadic()) {
            $values = [...$values, ...array_map(fn($item) => decoded($item, $each->getType()), $given['*'] ?? [])];
        } elseif (array_key_exists($each->name, $given)) {
            $values[$at === count($values) ? $at : $each->name] = decoded($given[$each->name], $each->getType());
        }
    }
    return $values;
}

function decoded(mixed $value, ?ReflectionType $type = null): mixed
{
    $kind = $type instanceof ReflectionNamedType ? $type->getName() : '';
    [$tag, $content] = is_object($value) ? [key((array) $value), current((array) $value)] : ['', $value];
    if ($value === null) {
        return null;
    }
    if (enum_exists($kind)) {
        return member($content, [$kind]) ?? throw new Unfit("$kind::from(" . json_encode($content) . ')');
    }
    if (class_exists($kind) && (new ReflectionClass($kind))->isUserDefined()) {
        return built(new ReflectionClass($kind), $value, $tag === 'record' ? (array) $content : null);
    }
    $dateClass = class_exists($kind) ? $kind : 'DateTimeImmutable';
    return match (true) {
        $tag === 'record' => in_array($kind, ['object', 'stdClass']) ? (object) record($content) : record($content),
        $tag === 'set' && is_string($content[0] ?? null) => array_fill_keys($content, true),
        is_array($content) => array_map(decoded(...), $content),
        $tag === 'member' => member($content, array_filter(get_declared_classes(), 'enum_exists')) ?? $content,
        $tag === 'decimal' => $content + 0,
        in_array($tag, ['date', 'datetime', 'time']) && $kind !== 'string' => new $dateClass($content),
        default => $content,
    };
}

// An array cannot look for a key in other spellings, so it gets each of them.
function record(object $fields): array
{
    $record = [];
    foreach ($fields as $name => $value) {
        $snake = strtolower(preg_replace('/(?<=[a-z])(?=[A-Z])|[^\p{L}\p{N}]+/u', '_', (string) $name));
        $camel = lcfirst(str_replace('_', '', ucwords($snake, '_')));
        $record += array_fill_keys([$name, $snake, $camel], decoded($value));
    }
    return $record;
}

function member(mixed $value, array $enums): ?\UnitEnum
{
    foreach (array_merge(...array_map(fn($enum) => $enum::cases(), array_values($enums))) as $case) {
        $names = [name_key($case->name), name_key($case->value ?? $case->name)];
        if (($case->value ?? null) === $value || (is_string($value) && name_key($value) && in_array(name_key($value), $names))) {
            return $case;
        }
    }
    return null;
}

// An object of the user's own class, from a record's fields or from one value.
function built(ReflectionClass $class, mixed $value, ?array $fields): object
{
    $wanted = $class->getConstructor()?->getParameters() ?? [];
    $byKey = array_combine(array_map(name_key(...), array_keys($fields ?? [])), $fields ?? []);
    $given = $fields === null && $wanted ? [$wanted[0]->name => $value] : [];
    $unfit = new Unfit("new {$class->name}(" . implode(', ', array_column($wanted, 'name')) . ')');
    foreach ($wanted as $each) {
        if (array_key_exists(name_key($each->name), $byKey)) {
            $given[$each->name] = $byKey[name_key($each->name)];
        } elseif (!isset($given[$each->name])) {
            Server::$missed[] = $each->isOptional() ? $each->name : throw $unfit;
        }
    }
    return $given && $class->isInstantiable() ? new $class->name(...bound($wanted, $given)) : throw $unfit;
}

function encoded(mixed $value, int $depth = 0): mixed
{
    $inner = fn($items, $more = 1) => array_map(fn($item) => encoded($item, $depth + $more), $items);
    if (is_object($value)) { // a private field's name begins with its class, between zero bytes
        $fields = array_combine(preg_replace('/^\0.*\0/', '', array_keys((array) $value)), (array) $value);
    }
    return match (true) {
        $depth > MOST_DEPTH => '...',
        is_float($value) && !is_finite($value) => ['decimal' => (string) $value],
        $value instanceof \UnitEnum => ['member' => [$value->name, $value->value ?? $value->name]],
        $value instanceof \DateTimeInterface => ['datetime' => $value->format('Y-m-d\TH:i:s.u' . ($value->getOffset() ? 'P' : ''))],
        $value instanceof \Traversable => encoded(iterator_to_array($value), $depth),
        is_object($value) => ['record' => (object) $inner($fields, 3)],
        // `array_filter` leaves holes in the keys of a list.
        is_array($value) && !array_filter(array_keys($value), 'is_string') => $inner(ksort($value) ? array_values($value) : []),
        is_array($value) => ['record' => (object) $inner($value)],
        default => $value,
    };
}

function shown(array $values, string $sign = ': '): string
{
    $parts = [];
    foreach ($values as $name => $value) {
        $parts[] = (is_int($name) ? '' : ($sign === ': ' ? $name : "'$name'") . $sign) . match (true) {
            is_array($value) => '[' . shown($value, ' => ') . ']',
            $value instanceof \DateTimeInterface => 'new ' . $value::class . "('{$value->format('c')}')",
            is_object($value) && !$value instanceof \UnitEnum => 'new ' . $value::class . '(' . shown(array_values((array) $value)) . ')',
            default => ltrim(var_export($value, true), '\\'),
        };
    }
    return implode(', ', $parts);
}

// Each public method answers the request that has its name.
class Server
{
    public static array $missed = []; // the fields that the function looked for, and did not find
    public static string $file;
    public static $requests;
    private ReflectionFunction|ReflectionMethod $function;
    private ?ReflectionClass $class = null;
    private ?object $instance = null;
    private array $initial = [];

    public function load(): iterable
    {
        $isHere = fn($each) => $each->getFileName() === self::$file;
        $functions = array_filter(array_map(fn($name) => new ReflectionFunction($name), get_defined_functions()['user']), $isHere);
        $classes = array_filter(array_map(fn($name) => new ReflectionClass($name), get_declared_classes()), $isHere);
        yield array_column($functions, 'name') ?: array_merge(...array_map(self::methods(...), array_values($classes)));
    }

    public function choose(string $name): iterable
    {
        [$first, $method] = [...preg_split('/::|->|[.#]/', ltrim($name, '\\')), null];
        $isNamed = fn($each) => !str_starts_with(strtolower($each), 'dtengine\\') && str_ends_with(strtolower("\\$each"), strtolower("\\$first"));
        $find = fn($names) => current(array_filter($names, fn($each) => !strcasecmp($each, $first)) ?: array_filter($names, $isNamed));
        $class = $find(get_declared_classes());
        if (!$method && $function = $find(get_defined_functions()['user'])) {
            $this->function = new ReflectionFunction($function);
        } elseif (!$method && ($GLOBALS[$variable = ltrim($first, '$')] ?? null) instanceof \Closure) {
            $this->function = new ReflectionFunction($GLOBALS[$variable]);
        } elseif ($class && $method && method_exists($class, $method)) {
            $this->function = new ReflectionMethod($class, $method);
            $this->class = $this->function->isStatic() ? null : new ReflectionClass($class);
        } else {
            $names = $class && !$method ? self::methods(new ReflectionClass($class)) : [];
            return yield from count($names) === 1 ? $this->choose($names[0]) : [null];
        }
        $this->initial = $this->class?->getConstructor()?->getParameters() ?? [];
        $described = fn($each) => [$each->isVariadic() ? '*' : $each->name, (string) $each->getType(), !$each->isOptional()];
        $parameters = array_map($described, [...$this->initial, ...$this->function->getParameters()]);
        $member = $this->class?->isEnum() ? [[$this->class->getShortName(), $this->class->name, true]] : [];
        yield ['parameters' => [...$member, ...$parameters], 'file' => $this->function->getFileName()];
    }

    public function call(array $calls, bool $wantsState): iterable
    {
        foreach ($calls as $given) {
            $values = bound($this->function->getParameters(), (array) $given);
            $this->instance = $this->class ? $this->instanceFor((array) $given) : null;
            $callable = $this->function->getClosure(...($this->class ? [$this->instance] : []));
            $result = $callable(...$values);
            yield [encoded($result), $wantsState || $result === null ? encoded([...array_values($values), $this->instance]) : []];
        }
    }

    public function show(object $given): iterable
    {
        $owner = match (true) {
            $this->class?->isEnum() => shown([$this->instanceFor((array) $given)]) . '->',
            (bool) $this->class => "(new {$this->class->name}(" . shown(bound($this->initial, (array) $given)) . '))->',
            default => $this->function instanceof ReflectionMethod ? "{$this->function->class}::" : '',
        };
        yield "$owner{$this->function->name}(" . shown(bound($this->function->getParameters(), (array) $given)) . ')';
    }

    public function missed(): iterable
    {
        yield array_splice(self::$missed, 0);
    }

    private function instanceFor(array $given): object
    {
        if ($this->class->isEnum()) {
            $value = current((array) $given[$this->class->getShortName()]);
            return member($value, [$this->class->name]) ?? throw new Unfit("{$this->class->name}::from(" . json_encode($value) . ')');
        }
        if (!$this->class->isInstantiable()) {
            throw new Unfit("new {$this->class->name}");
        }
        return $this->instance && !$this->initial ? $this->instance : new $this->class->name(...bound($this->initial, $given));
    }

    private static function methods(ReflectionClass $class): array
    {
        $isOffered = fn($each) => $each->isUserDefined() && ($each->name[0] !== '_' || $each->name === '__invoke');
        $methods = array_filter($class->getMethods(ReflectionMethod::IS_PUBLIC), $isOffered);
        return array_map(fn($each) => "{$class->name}::{$each->name}", array_values($methods));
    }
}

// Opens the requests, and returns the files to load: Composer's autoloader, and the solution.
function prepare(): array
{
    Server::$requests = fopen('php://fd/0', 'r');
    fclose(STDIN);
    $GLOBALS['emptyInput'] = fopen(PHP_OS_FAMILY === 'Windows' ? 'NUL' : '/dev/null', 'r'); // it takes the free number 0
    [$GLOBALS['argv'], $GLOBALS['argc']] = [[__FILE__], 1];
    Server::$file = json_decode(fgets(Server::$requests))[1];
    if (function_exists('pcntl_signal')) {
        pcntl_async_signals(true);
        pcntl_signal(SIGALRM, fn() => throw new OutOfTime());
    }
    set_error_handler(function (int $level, string $text): bool {
        if (preg_match('/(?:array key |read property |property: stdClass::\$)"?([^"]+)/', $text, $found)) {
            Server::$missed[0] = $found[1];
        }
        return false;
    });
    set_exception_handler(reply_failure(...));
    register_shutdown_function(function (): void { // after `exit`, or an error that cannot be caught
        $error = error_get_last();
        $isFatal = $error && $error['type'] & (E_ERROR | E_COMPILE_ERROR);
        reply(false, $isFatal ? ['Fatal error', $error['message'], $error['file'], $error['line']] : ['SystemExit', '', '', null]);
    });
    for ($folder = dirname(Server::$file); !is_file("$folder/vendor/autoload.php") && $folder !== dirname($folder);) {
        $folder = dirname($folder);
    }
    return array_filter(["$folder/vendor/autoload.php", Server::$file], 'is_file');
}

function serve(Server $server): void
{
    for ($line = '["load"]'; $line !== false; $line = fgets(Server::$requests)) {
        $values = json_decode($line);
        try {
            foreach ($server->{array_shift($values)}(...$values) as $answer) {
                reply(true, $answer);
            }
        } catch (\Throwable $error) {
            reply_failure($error);
        }
    }
}

// Outside any function, so that the solution's variables are global.
foreach (prepare() as $dtengineFile) {
    require_once $dtengineFile;
}
serve(new Server());
