# Loads a Ruby solution and calls it. `remote_function.py` describes the protocol.
require "date"
require "json"
require "set"
require "time"

module Dtengine
  MOST_BYTES = 2 * 2**30 # a list that grows for ever must not use all of the memory
  MOST_DEPTH = 12 # objects may refer to each other
  MISSED = Set.new # the fields that the method looked for in a record, and did not find
  STARS = { rest: "*", keyrest: "**" }.freeze

  class OutOfTime < Exception; end # not a StandardError, because the solution might rescue that

  def self.key(name) = snake(name.to_s).delete("_")
  def self.snake(name) = name.unicode_normalize(:nfd).gsub(/\p{Mn}/, "").gsub(/(?<=[a-z])(?=[A-Z])|[^[:alnum:]]+/, "_").downcase

  # The inputs as one value, for `order[:unit_price]`, `order["Unit price"]` and `order.unit_price`.
  module Record
    def [](name) = fetch(name, nil)

    def fetch(name, *default, &block)
      field = keys.reverse.find { |each| Dtengine.key(each) == Dtengine.key(name) }
      MISSED << name.to_s unless field
      super(field || name, *default, &block)
    end

    def method_missing(name, *values)
      return super if name.start_with?("to_")
      return store(name[..-2].to_sym, *values) if name.end_with?("=")

      fetch(name) { super }
    end
  end

  # Each public method answers the request that has its name.
  class Server
    def load(file, _is_file)
      $LOAD_PATH.unshift(File.dirname(file), File.expand_path("lib"))
      Kernel.load(@file = file)
      @symbols = Symbol.all_symbols.to_set(&:to_s)
      own = Object.private_instance_methods(false).select { |name| here?(Object.instance_method(name)) }
      named = ObjectSpace.each_object(Module).select { |each| Module.instance_method(:name).bind_call(each) }
      yield own.empty? ? named.flat_map { |each| methods_of(each) } : own
    end

    def choose(name, &reply)
      path, sign, @last = name.rpartition(/[.#]|::(?=[a-z_])/)
      if path.empty? && name.match?(/\A[A-Z]/)
        names = methods_of(constant(name))
        return names.one? ? choose(names.first, &reply) : yield(nil)
      end
      @owner = path.empty? ? TOPLEVEL_BINDING.receiver : constant(path)
      has_own = sign != "#" && @owner.respond_to?(@last, true) && @owner.method(@last).source_location
      @class = @owner if !has_own && @owner.is_a?(Module) && @owner.method_defined?(@last)
      return yield nil unless has_own || @class

      @class = Class.new.include(@class) if @class.instance_of?(Module)
      method = has_own ? @owner.method(@last) : @class.instance_method(@last)
      @path, @initial, @wanted = path, @class ? initial_parameters : [], parameters(method)
      described = (@initial + @wanted).map { |kind, each| [each, "", %i[req keyreq].include?(kind)] }
      yield({ parameters: described, file: method.source_location&.first || "" })
    end

    def call(calls, wants_state)
      calls.each do |given|
        if @class && (@initial.any? || !@instance)
          positional, named = bound(@initial, given)
          @instance = @class.new(*positional, **named)
        end
        positional, named = bound(@wanted, given)
        result = (@instance || @owner).__send__(@last, *positional, **named)
        yield [encoded(result), wants_state || result.nil? ? encoded([*positional, *named.values, @instance]) : []]
      end
    end

    def show(given)
      first, rest = [@initial, @wanted].map do |wanted|
        positional, named = bound(wanted, given)
        all = positional.map(&:inspect) + named.map { |name, value| "#{name}: #{value.inspect}" }
        all.empty? ? "" : "(#{all.join(', ')})"
      end
      text = [*(@path unless @path.empty?), *("new#{first}" if @class), "#{@last}#{rest}"].join(".")
      yield text.gsub(/#<Date: (\S+) .*?>/, 'Date.parse("\1")').gsub(/#<Set: \{(.*?)\}>/, 'Set[\1]')
    end

    def missed
      yield MISSED.to_a
      MISSED.clear
    end

    private

    def here?(method) = method.source_location&.first == @file
    def constant(path) = (Object.const_get(path) if path.match?(/\A[A-Z][\w:]*\z/) && Object.const_defined?(path))

    def methods_of(owner)
      return [] unless owner.is_a?(Module)

      own = owner.singleton_class.public_instance_methods(false).select { |name| here?(owner.singleton_class.instance_method(name)) }
      others = owner.public_instance_methods(false).select do |name|
        method = owner.instance_method(name)
        here?(method) && RubyVM::InstructionSequence.of(method) # an attr_reader has none
      end
      own.map { |name| "#{owner}.#{name}" } + (others - own).map { |name| "#{owner}##{name}" }
    end

    def parameters(method)
      listed = method.parameters.reject { |kind, _name| %i[block nokey].include?(kind) }
      listed.each_with_index.map { |(kind, name), at| [kind, STARS[kind] || name&.to_s || "##{at + 1}"] }
    end

    def initial_parameters
      constructor = @class.instance_method(:initialize)
      return parameters(constructor) if constructor.source_location
      return [] unless @class.respond_to?(:members)

      kind = @class.respond_to?(:keyword_init?) && @class.keyword_init? ? :keyreq : :req
      @class.members.map { |name| [kind, name.to_s] }
    end

    def bound(wanted, given)
      positional, named, has_gap = [], {}, false
      wanted.each do |kind, name|
        next has_gap ||= kind == :opt unless given.key?(name)

        value = decoded(given[name])
        case kind
        when :rest then positional.concat(value)
        when :keyrest then named.merge!(value)
        when :key, :keyreq then named[name.to_sym] = value
        else has_gap && kind == :opt ? raise(Unfit, name) : positional << value
        end
      end
      [positional, named]
    end

    def decoded(value)
      return value.map { |item| decoded(item) } if value.is_a?(Array)
      return value unless value.is_a?(Hash)

      tag, content = value.first
      case tag
      when "record" then content.to_h { |name, each| [Dtengine.snake(name).to_sym, decoded(each)] }.extend(Record)
      when "set" then decoded(content).to_set
      when "date" then Date.iso8601(content, Date::GREGORIAN)
      when "datetime" then Time.iso8601(content)
      when "time" then Time.iso8601("1970-01-01T#{content}")
      when "decimal" then defined?(BigDecimal) ? BigDecimal(content) : content.to_r
      when "member" then (@symbols.include?(Dtengine.snake(content)) ? Dtengine.snake(content) : content).to_sym
      else decoded(content)
      end
    end

    def encoded(value, depth = 0)
      return "..." if depth > MOST_DEPTH

      case value
      when nil, true, false, Integer then value
      when String then value.dup.force_encoding("UTF-8").scrub
      when Float then value.finite? ? value : { decimal: value.to_s }
      when Numeric then { decimal: value.to_s }
      when Symbol then { member: [value, value] }
      when Time, DateTime then { datetime: value.iso8601(6).sub(/(Z|\+00:00)\z/, "") }
      when Date then { date: value.iso8601 }
      when Hash then { record: value.to_h { |name, each| [name.to_s, encoded(each, depth + 1)] } }
      when Struct then { fields: encoded(value.to_h, depth)[:record] }
      when Set then { set: encoded(value.to_a, depth) }
      when Enumerable then value.to_a.map { |item| encoded(item, depth + 1) }
      else encoded(value.respond_to?(:to_h) ? value.to_h : attributes(value), depth + 2)
      end
    end

    def attributes(value) = value.instance_variables.to_h { |name| [name[1..], value.instance_variable_get(name)] }
  end

  class Unfit < StandardError; end # the method cannot be given this argument

  def self.failure(error)
    text = error.message.dup.force_encoding("UTF-8").scrub
    frames = [*(text if error.is_a?(SyntaxError)), *error.backtrace].map { |each| each.match(/\A(.+?):(\d+):/) }
    own = frames.compact.find { |each| !each[1].start_with?(__FILE__, "<", RbConfig::CONFIG["rubylibdir"]) && !each[1].include?("/gems/") }
    text = text.lines.first.to_s.delete_prefix(own ? own[0] : "")
    [error.class.name.to_s.delete_prefix("Dtengine::"), text, own ? own[1] : "", own && own[2].to_i]
  end

  def self.serve
    requests, replies, server = STDIN.dup, STDOUT.dup, Server.new
    STDIN.reopen(File::NULL)
    STDOUT.sync = replies.sync = true
    ARGV.clear
    ENV["TZ"] = "UTC"
    if Signal.list.key?("ALRM")
      trap("ALRM") { raise OutOfTime }
      Process.setrlimit(:DATA, [MOST_BYTES, Process.getrlimit(:DATA).last].min)
    end
    requests.each_line do |line|
      method, *values = JSON.parse(line)
      server.public_send(method, *values) { |answer| replies.write("\x1e#{JSON.generate([true, answer])}\n") }
    rescue Exception => error
      replies.write("\x1e#{JSON.generate([false, failure(error)])}\n")
    end
  end
end

Dtengine.serve
