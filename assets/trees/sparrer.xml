<?xml version="1.0" encoding="UTF-8"?>
<root BTCPP_format="4" main_tree_to_execute="Combat">
  <BehaviorTree ID="Calm">
    <Wait seconds="5"/>
  </BehaviorTree>

  <BehaviorTree ID="Alert">
    <ForgetLead/>
  </BehaviorTree>

  <BehaviorTree ID="Combat">
    <ReactiveFallback>
      <Strike/>
      <Face target="{lead}"/>
    </ReactiveFallback>
  </BehaviorTree>
</root>
